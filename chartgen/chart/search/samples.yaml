# Sample values, by a pattern for the end of a key's name. The first row of the right type is taken.
# NAME stands for a word that is made from the value's path, so that no two samples are alike.
tolerations: [{key: NAME, operator: Exists}]
affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: NAME}}]}}
spreadconstraints: [{maxSkew: 1, topologyKey: NAME, whenUnsatisfiable: ScheduleAnyway}]
envfrom: [{configMapRef: {name: NAME}}]
envs?|envvars: [{name: NAME, value: sample}]
mounts: [{name: NAME, mountPath: /NAME}]
volumes: [{name: NAME, emptyDir: {}}]
containers|sidecars: [{name: NAME, image: example.com/NAME}]
hostaliases: [{ip: 192.0.2.1, hostnames: [NAME.example.com]}]
ports: [{name: NAME, port: 8080}]
pullsecrets: [{name: NAME}]
objects|manifests|extradeploy|extraresources|extratemplates: [{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}}]
relabell?ings|relabelconfigs: [{action: keep, regex: NAME}]
args|arguments|flags|command: [--NAME]
ips|ranges|cidrs: [192.0.2.0/24]
hosts|hostnames|domains: [NAME.example.com]
accessmodes: [ReadWriteOnce]
ipfamilies: [IPv4]
names|namespaces|finalizers|targetlabels: [NAME]
rules|ingress|egress|endpoints|templates|paths|tls|groups|metrics|refs|filters|matches: [{name: NAME}]
annotations|labels|selector: {NAME: sample}
resources: {requests: {cpu: 100m}}
securitycontext: {runAsNonRoot: true}
probe: {tcpSocket: {port: 8080}}
lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
dnsconfig: {searches: [NAME.example.com]}
nodeport: 30080
port: 8080
seconds|replicas|replicacount|limit|threshold|available|percentage|count: 2
interval|timeout|duration: 30s
ip: 192.0.2.1
host|hostname|domain: NAME.example.com
url|uri|endpoint: https://NAME.example.com
path|dir: /NAME
size|storage|memory: 1Gi
version|tag: 1.2.3
enabled|create: true
