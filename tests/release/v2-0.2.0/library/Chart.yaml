apiVersion: v2
name: library
description: GPU access for the charts that depend on this library.
type: library
version: 0.1.0
