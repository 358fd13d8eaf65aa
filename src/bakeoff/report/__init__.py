"""The verdict, its pictures and its pages. Reads results and fits nothing."""
