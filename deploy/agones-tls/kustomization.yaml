# The Fleet with TLS on both ports. It also needs the Secret `pawl-tls`: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../agones
patches:
  - target: {kind: Fleet, name: pawl}
    patch: |
      - op: add
        path: /spec/template/spec/template/metadata/annotations/prometheus.io~1scheme
        value: https
      - op: add
        path: /spec/template/spec/template/spec/containers/0/env/-
        value: {name: PAWL_TLS_CERT, value: /etc/pawl-tls/tls.crt}
      - op: add
        path: /spec/template/spec/template/spec/containers/0/env/-
        value: {name: PAWL_TLS_KEY, value: /etc/pawl-tls/tls.key}
      # The whole folder, because a file that is mounted by subPath never gets a renewal.
      - op: add
        path: /spec/template/spec/template/spec/containers/0/volumeMounts/-
        value: {name: tls, mountPath: /etc/pawl-tls, readOnly: true}
      - op: add
        path: /spec/template/spec/template/spec/volumes/-
        value: {name: tls, secret: {secretName: pawl-tls, defaultMode: 0440}}
