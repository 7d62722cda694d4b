# Recorded by chartgen snapshot: the cases that it found, and what no case covers.
helm: "3"
cases:
  options/other-values:
    values:
      image: my-image
missed: {}
notRendered: []
