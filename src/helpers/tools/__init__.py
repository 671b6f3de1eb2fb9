"""What serves the study without being part of its method: the command line, storage and the cluster."""
