apiVersion: v2
name: inference
description: A chart with a hand-written GPU block, for trying `chartgen attach --adopt`.
version: 0.1.0
