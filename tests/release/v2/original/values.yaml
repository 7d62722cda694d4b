# The image of both workloads.
image: example.com/app:1.2
later: true
