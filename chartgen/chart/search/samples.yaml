# Sample values, by a pattern for the end of a key's name. The first row of the right type is taken.
# NAME stands for a word that is made from the value's path, so that no two samples are alike.
tolerations: [{key: NAME, operator: Exists}]
sessionaffinity: ClientIP
nodeaffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}
affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: NAME}}]}}
spreadconstraints: [{maxSkew: 1, topologyKey: NAME, whenUnsatisfiable: ScheduleAnyway}]
envfrom: [{configMapRef: {name: NAME}}]
envs?|envvars: [{name: NAME, value: sample}]
mounts: [{name: NAME, mountPath: /NAME}]
volumes: [{name: NAME, emptyDir: {}}]
containers|sidecars: [{name: NAME, image: example.com/NAME}]
hostaliases: [{ip: 192.0.2.1, hostnames: [NAME.example.com]}]
containerports: [{name: sample, containerPort: 8081}]
ports: [{name: sample, port: 8081}]
pullsecrets: [{name: NAME}]
objects|manifests|extradeploy|extraresources|extratemplates: [{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}}]
relabell?ings|relabelconfigs: [{action: keep, regex: NAME}]
args|arguments|flags|command: [--NAME]
iplist|ipaddresses|ipsans: [192.0.2.1]
ips|ranges|cidrs: [192.0.2.0/24]
hosts|hostnames|domains: [NAME.example.com]
accessmodes: [ReadWriteOnce]
ipfamilies: [IPv4]
names|namespaces|finalizers|targetlabels: [NAME]
ingress|egress: [{ports: [{port: 8081}]}]
rules|endpoints|templates|paths|tls|groups|metrics|refs|filters|matches: [{name: NAME}]
annotations|labels|selector: {NAME: sample}
resources: {requests: {cpu: 100m}}
securitycontext: {runAsNonRoot: true}
probe: {tcpSocket: {port: 8080}}
lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
dnsconfig: {searches: [NAME.example.com]}
strategy: {type: RollingUpdate}
behavior: {scaleUp: {selectPolicy: Max, policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
pullpolicy: Always
dnspolicy: ClusterFirstWithHostNet
restartpolicy: OnFailure
concurrencypolicy: Forbid
trafficpolicy: Local
ipfamilypolicy: SingleStack
managementpolicy: Parallel
evictionpolicy: AlwaysAllow
pathtype: Prefix
accessmode: ReadWriteOnce
volumemode: Filesystem
protocol: TCP
schedule: 0 3 * * *
timezone: Etc/UTC
portname: sample
nameoverride|namespaceoverride: NAME
subpath|password|token|repository: NAME
base64\w*: c2FtcGxl
cpu: 100m
nodeport: 30080
port: 8080
seconds|replicas|replicacount|limit|threshold|available|percentage|count|surge: 2
interval|timeout|duration: 30s
ip: 192.0.2.1
host|hostname|domain: NAME.example.com
url|uri|endpoint: https://NAME.example.com
path|dir: /NAME
size|sizelimit|storage|memory: 1Gi
version|tag: 1.2.3
enabled|create: true
