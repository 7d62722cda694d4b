apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions:
    - {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [name, defaulted]
              properties:
                name: {type: string}
                defaulted: {type: integer, default: 0}
                ratio: {type: number}
                active: {type: boolean}
                size: {type: string, enum: [small, large]}
                port: {x-kubernetes-int-or-string: true}
                tags: {type: array, items: {type: string}}
                counts: {type: object, additionalProperties: {type: integer}}
                closed: {type: object}
                open: {type: object, x-kubernetes-preserve-unknown-fields: true}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                inner: {type: object, x-kubernetes-embedded-resource: true, properties: {spec: {type: string}}}
                maybe: {type: object, required: [a], properties: {a: {type: string, nullable: true}}}
