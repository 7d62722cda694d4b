[# The pod template stands deeper in a CronJob, so `base` shifts each nindent. #]
[% set base = 6 if kind == "CronJob" else 2 %]
[% macro optional(field, depth, value=None) %]
{{- with .Values.[[ value or field ]] }}
[[ field ]]:
  {{- toYaml . | nindent [[ depth + 2 ]] }}
{{- end }}
[%- endmacro %]
[% macro pod_template() %]
template:
  metadata:
    labels:
      {{- include "[[ name ]].selectorLabels" . | nindent [[ base + 6 ]] }}
      {{- with .Values.podLabels }}
      {{- toYaml . | nindent [[ base + 6 ]] }}
      {{- end }}
    [[ optional("annotations", base + 4, "podAnnotations") | indent(4) ]]
  spec:
    serviceAccountName: {{ include "[[ name ]].serviceAccountName" . | quote }}
[% if is_batch %]
    restartPolicy: {{ .Values.restartPolicy }}
[% endif %]
    {{- with .Values.priorityClassName }}
    priorityClassName: {{ quote . }}
    {{- end }}
    [[ optional("imagePullSecrets", base + 4) | indent(4) ]]
    [[ optional("securityContext", base + 4, "podSecurityContext") | indent(4) ]]
    containers:
      - [[ entry("name", name) ]]
        image: {{ include "[[ name ]].image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
[% if has_service %]
        ports:
          - name: http
            containerPort: {{ .Values.service.targetPort }}
[% endif %]
[% set probes = [] if is_batch else ["livenessProbe", "readinessProbe", "startupProbe"] %]
[% for field in ["command", "args", "env", "resources", "securityContext", "volumeMounts"] + probes %]
        [[ optional(field, base + 8) | indent(8) ]]
[% endfor %]
[% for field in ["volumes", "nodeSelector", "affinity"] %]
    [[ optional(field, base + 4) | indent(4) ]]
[% endfor %]
    [[ optional("tolerations", base + 4) | indent(4) ]]
[%- endmacro %]
apiVersion: [[ "batch/v1" if is_batch else "apps/v1" ]]
kind: [[ kind ]]
metadata:
  name: {{ include "[[ name ]].fullname" . | quote }}
  labels:
    {{- include "[[ name ]].labels" . | nindent 4 }}
spec:
[% if has_service %]
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
[% endif %]
[% if kind == "Deployment" %]
  strategy:
    {{- if eq .Values.strategy.type "Recreate" }}
    type: Recreate
    {{- else }}
    {{- toYaml .Values.strategy | nindent 4 }}
    {{- end }}
[% elif not is_batch %]
  [[ optional("updateStrategy", 2) | indent(2) ]]
[% endif %]
[% if kind == "StatefulSet" %]
  serviceName: {{ include "[[ name ]].fullname" . | quote }}
  [[ optional("volumeClaimTemplates", 2) | indent(2) ]]
[% endif %]
[% if kind == "CronJob" %]
  schedule: {{ .Values.schedule | quote }}
  concurrencyPolicy: {{ .Values.concurrencyPolicy }}
  jobTemplate:
    spec:
      backoffLimit: {{ .Values.backoffLimit }}
      [[ pod_template() | indent(6) ]]
[% else %]
[% if kind == "Job" %]
  backoffLimit: {{ .Values.backoffLimit }}
[% else %]
  selector:
    matchLabels:
      {{- include "[[ name ]].selectorLabels" . | nindent 6 }}
[% endif %]
  [[ pod_template() | indent(2) ]]
[% endif %]
