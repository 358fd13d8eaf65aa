"""A Snakemake executor that stands in for a cluster: it prints each request, and refuses it."""

from snakemake_interface_executor_plugins.executors.base import AbstractExecutor, SubmittedJobInfo
from snakemake_interface_executor_plugins.settings import CommonSettings

common_settings = CommonSettings(
    non_local_exec=True, implies_no_shared_fs=False, job_deploy_sources=False
)


class Executor(AbstractExecutor):
    cores = "all"

    def run_job(self, job):
        asked = job.resources
        print(f"asks for {job.threads} CPUs, {asked.mem_mb} MB, {asked.runtime} minutes")
        self.report_job_error(SubmittedJobInfo(job))

    def shutdown(self):
        pass

    def cancel(self):
        pass

    def handle_job_success(self, job):
        pass

    def handle_job_error(self, job):
        pass
