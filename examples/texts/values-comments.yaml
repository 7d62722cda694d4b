enabled: Give the workload a GPU. Ask the platform team first.
