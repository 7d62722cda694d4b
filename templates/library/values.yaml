# A library chart has no values of its own. GPU.md describes those of the charts that use it.
