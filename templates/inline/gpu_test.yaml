suite: GPU access
tests:
[% for test in tests %]
  - it: [[ flow("gives the container " ~ test.container ~ " a GPU") ]]
    template: [[ flow(test.template) ]]
    set: [[ flow(test.settings) ]]
    asserts:
      - equal:
          path: [[ flow(test.path) ]]
          value: 1
        documentSelector: {path: kind, value: [[ test.kind ]]}
[% endfor %]
