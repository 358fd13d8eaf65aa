"""What the Snakefile calls: the plan of a study and the body of each job."""
