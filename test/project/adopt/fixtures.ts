// XRDs as people write them by hand.

export const LEGACY = String.raw`
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xqueues.example.org
  labels: { team: messaging }
spec:
  group: example.org
  names: { kind: XQueue, plural: xqueues, categories: [messaging] }
  claimNames: { kind: Queue, plural: queues }
  connectionSecretKeys: [url]
  defaultCompositionRef: { name: queue-aws }
  defaultCompositeDeletePolicy: Foreground
  versions:
    - name: v1
      served: true
      referenceable: true
      additionalPrinterColumns: [{ name: TIER, type: string, jsonPath: .spec.tier }]
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations: [{ rule: "self.metadata.name != 'default'" }]
          properties:
            metadata: { type: object, properties: { name: { type: string, maxLength: 40 } } }
            spec:
              type: object
              required: [tier, region, tuning]
              oneOf: [{ required: [topic] }, { required: [port] }]
              properties:
                tier: { type: string, enum: [basic, premium], default: basic }
                engine: { type: string, enum: ['9.6', '16', '15'] }
                region:
                  type: string
                  description: "It's \"quoted\", */ \\ {{ x }}\nand \u2028 on two lines"
                  x-kubernetes-validations: [{ rule: self == oldSelf, message: region is fixed }]
                topic:
                  type: string
                  pattern: '^[\w-.]+\/\pL$'
                  x-kubernetes-validations: [{ rule: self == oldSelf, message: topic is fixed }]
                path: { type: string, pattern: '^/[a-z\-]+$', nullable: true }
                port: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }], default: 80 }
                share: { type: number, minimum: 0, exclusiveMinimum: true, maximum: 1, enum: [1] }
                tuning: { type: object, properties: { prefetch: { type: integer, format: int64, default: 10 } } }
                retry: &retry
                  type: object
                  properties: { count: { type: integer, default: 3 }, class: { type: string } }
                deadLetter: { <<: *retry, default: {} }
                values: { type: object, x-kubernetes-preserve-unknown-fields: true }
                anything: { x-kubernetes-preserve-unknown-fields: true }
                extras: { type: object, additionalProperties: { x-kubernetes-preserve-unknown-fields: true } }
                open: { type: object, additionalProperties: true, default: { a: 1 } }
                new:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [x-name]
                  default: [{ x-name: a }]
                  items:
                    type: object
                    required: [x-name]
                    properties: { x-name: { type: string }, weight: { type: integer, default: 1 } }
            status:
              type: object
              properties:
                endpoints:
                  type: array
                  items: { type: object, required: [url], properties: { url: { type: string } } }
`;

export const FAULTY = `
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: { name: wrong.example.org }
spec:
  group: example.org
  names: { kind: Faulty, plural: faulties }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [missing]
              anyOf: [{ required: [size] }]
              properties:
                size: { type: integer, default: large }
                name: { type: string, pattern: '^[a-z]+$', maxlength: 9 }
                untyped: { properties: { a: { type: string } } }
                list: { type: array }
                constructor: { type: string }
                __proto__: { type: string }
                ruled: { type: integer, x-kubernetes-validations: [{ rule: self.nope }] }
            status:
              type: object
              properties: { conditions: { type: string } }
`;

export const CONVERTED = `
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: { name: disks.example.org }
spec:
  group: example.org
  scope: Cluster
  names: { kind: Disk, plural: disks }
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: { service: { name: convert, namespace: system } }
  versions:
    - name: v1
      served: true
      referenceable: false
      deprecated: true
      deprecationWarning: Use v2.
      schema:
        openAPIV3Schema: { type: object, properties: { spec: { type: object, properties: { gb: { type: string } } } } }
    - name: v2
      served: true
      referenceable: true
      subresources: { scale: { specReplicasPath: .spec.size, statusReplicasPath: .status.size } }
      schema:
        openAPIV3Schema:
          type: object
          description: Only here.
          properties:
            spec: { type: object, properties: { size: { type: integer } } }
            status: { type: object, properties: { size: { type: integer } } }
`;

export const MALFORMED = CONVERTED.replaceAll('Disk', 'Odd')
  .replaceAll('disks', 'odds')
  .replace('gb: { type: string }', 'gb: { type: int, required: true, description: 5, enum: a, items: [] }');
