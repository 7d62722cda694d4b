apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-<CHARTNAME>
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: <CHARTNAME>}
  template:
    metadata:
      labels: {app: <CHARTNAME>}
    spec:
      containers:
        - name: <CHARTNAME>
          image: {{ .Values.image | quote }}
