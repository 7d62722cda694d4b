{{- $gpu := include "example.gpu" . | fromYaml -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "example.fullname" . | quote }}
  labels:
    {{- include "example.labels" . | nindent 4 }}
    {{- with $gpu.workloadLabels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  {{- with .Values.updateStrategy }}
  updateStrategy:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  serviceName: {{ include "example.fullname" . | quote }}
  {{- with .Values.volumeClaimTemplates }}
  volumeClaimTemplates:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "example.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      {{- with $gpu.podMetadata }}{{ toYaml . | nindent 6 }}{{ end }}
      labels:
        {{- include "example.selectorLabels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        {{- with $gpu.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with mergeOverwrite $gpu.podAnnotations (.Values.podAnnotations | default dict) }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- with $gpu.pod }}{{ toYaml . | nindent 6 }}{{ end }}
      serviceAccountName: {{ include "example.serviceAccountName" . | quote }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $gpu.podSecurityContext | default .Values.podSecurityContext }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: example
          image: {{ if $gpu.image }}{{ quote $gpu.image }}{{ else }}{{ include "example.image" . | quote }}{{ end }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- with $gpu.container }}{{ toYaml . | nindent 10 }}{{ end }}
          ports:
            - name: http
              containerPort: {{ .Values.service.targetPort }}
          {{- with .Values.command }}
          command:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.args }}
          args:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with concat (.Values.env | default list) $gpu.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with $gpu.resources | default .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with $gpu.securityContext | default .Values.securityContext }}
          securityContext:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with concat (.Values.volumeMounts | default list) $gpu.volumeMounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.livenessProbe }}
          livenessProbe:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.readinessProbe }}
          readinessProbe:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.startupProbe }}
          startupProbe:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with concat (.Values.volumes | default list) $gpu.volumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with mergeOverwrite $gpu.nodeSelector (.Values.nodeSelector | default dict) }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $gpu.affinity | default .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with concat (.Values.tolerations | default list) $gpu.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- range $gpu.objects }}
---
{{ toYaml . }}
{{- end }}
