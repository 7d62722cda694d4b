# The fields of the custom kinds that many charts make, and whose CRDs they do not hold.
# A map is a struct, a list holds the shape of its items, and a word is a scalar's type, `any`, or
# `labels` for a map of texts. A field that is not here may be newer than this file. So it is
# reported only if it is a field of another level, or stands beside a selector's matchLabels.
monitoring.coreos.com/v1:
  ServiceMonitor:
    spec:
      <<: &monitor
        selector: {matchLabels: labels, matchExpressions: [any]}
        namespaceSelector: {any: boolean, matchNames: [string]}
        jobLabel: string
        podTargetLabels: [string]
        sampleLimit: int64
        targetLimit: int64
        labelLimit: int64
        labelNameLengthLimit: int64
        labelValueLengthLimit: int64
        attachMetadata: any
      targetLabels: [string]
      endpoints:
        - <<: &endpoint
            port: string
            targetPort: intOrString
            path: string
            scheme: string
            params: any
            interval: string
            scrapeTimeout: string
            honorLabels: boolean
            honorTimestamps: boolean
            followRedirects: boolean
            enableHttp2: boolean
            proxyUrl: string
            tlsConfig: any
            basicAuth: any
            authorization: any
            bearerTokenSecret: any
            relabelings: [&relabeling {sourceLabels: [string], targetLabel: string, regex: string, action: string}]
            metricRelabelings: [*relabeling]
          bearerTokenFile: string
  PodMonitor:
    spec:
      <<: *monitor
      podMetricsEndpoints: [{<<: *endpoint, portNumber: int32}]
  PrometheusRule:
    spec:
      groups:
        - name: string
          interval: string
          labels: labels
          rules: [{alert: string, record: string, expr: intOrString, for: string, labels: labels, annotations: labels}]
gateway.networking.k8s.io/v1:
  HTTPRoute: &route
    spec:
      parentRefs: [{name: string, namespace: string, sectionName: string, port: int32}]
      hostnames: [string]
      rules:
        - name: string
          matches: [any]
          filters: [any]
          timeouts: any
          backendRefs: [{name: string, namespace: string, port: int32, weight: int32, filters: [any]}]
  GRPCRoute: *route
cert-manager.io/v1:
  Certificate:
    spec:
      secretName: string
      secretTemplate: {labels: labels, annotations: labels}
      commonName: string
      dnsNames: [string]
      ipAddresses: [string]
      usages: [string]
      duration: string
      renewBefore: string
      isCA: boolean
      issuerRef: {name: string, kind: string, group: string}
