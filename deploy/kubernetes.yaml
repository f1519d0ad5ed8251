# Replicas of one contest on a PostgreSQL database. It needs the secrets "fallible"
# and "fallible-contest", and your image in place of fallible:local. See docs/deploy.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fallible
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: fallible}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fallible}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: fallible}
      containers:
        - name: fallible
          image: fallible:local
          args:
            - serve
            - /contest/contest.yaml
            - --listen=:7400
            - --advertise=$(FALLIBLE_HOST)
            - --metrics=:9400
            - --log-json
          env:
            - name: FALLIBLE_DATA
              valueFrom:
                secretKeyRef: {name: fallible, key: database}
            - name: FALLIBLE_HOST
              valueFrom:
                secretKeyRef: {name: fallible, key: host}
          ports:
            - {name: grpc, containerPort: 7400}
            - {name: pages, containerPort: 7480}
            - {name: metrics, containerPort: 9400}
          # Readiness follows the database. Liveness does not, as a restart would not help.
          startupProbe:
            grpc: {port: 7400, service: liveness}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            grpc: {port: 7400, service: liveness}
            timeoutSeconds: 5
          readinessProbe:
            grpc: {port: 7400}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: contest, mountPath: /contest, readOnly: true}
            - {name: ticket, mountPath: /data}
        # The daemon's image has no program that could copy the instructor's ticket out.
        - name: ticket
          image: docker.io/library/busybox:1.37
          command: [sh, -c, "trap exit TERM; sleep 2147483647 & wait"]
          resources:
            requests: {cpu: 1m, memory: 8Mi}
            limits: {memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: ticket, mountPath: /data, readOnly: true}
      volumes:
        - name: contest
          secret: {secretName: fallible-contest}
        - name: ticket
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
---
# Any replica can take any call, so there is no session affinity. TLS ends at the daemon.
apiVersion: v1
kind: Service
metadata:
  name: fallible
spec:
  type: LoadBalancer
  selector: {app.kubernetes.io/name: fallible}
  ports:
    - {name: grpc, port: 7400, targetPort: grpc}
    - {name: pages, port: 7480, targetPort: pages}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fallible
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: fallible}
