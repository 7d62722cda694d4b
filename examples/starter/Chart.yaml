apiVersion: v2
name: <CHARTNAME>
description: A service of our team.
version: 0.1.0
