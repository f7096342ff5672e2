# Nothing goes in or out unless a policy below allows it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-by-default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-dns
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: service }
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
# Prometheus scrapes from the namespace `monitoring`, and traces go to a collector there.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: service }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 9464 }]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 4317 }, { port: 4318 }]
---
# Label the namespace of your ingress controller, and of any other client, `codeatlas-client=true`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-clients
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [ingest, mcp-gateway, query] }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { codeatlas-client: 'true' }
      ports: [{ port: 7420 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-query
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: mcp-gateway }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: query }
      ports: [{ port: 7420 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: query
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: query }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: mcp-gateway }
      ports: [{ port: 7420 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-nats
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [ingest, parser, query, sentinel, summarizer] }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: nats }
      ports: [{ port: 4222 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: nats }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [ingest, parser, query, sentinel, summarizer] }
      ports: [{ port: 4222 }]
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: keda }
      ports: [{ port: 8222 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-neo4j
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [ingest, query, sentinel, summarizer] }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: neo4j }
      ports: [{ port: 7687 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: neo4j
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: neo4j }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [ingest, query, sentinel, summarizer] }
      ports: [{ port: 7687 }]
---
# Narrow this to your code hosts. Link-local addresses are left out, because clouds serve credentials there.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-code-hosts
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: ingest }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
      ports: [{ port: 22 }, { port: 443 }]
---
# Narrow this to your model's provider, or remove it if you use none. A server in the cluster needs a rule of its own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-models
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: summarizer }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
      ports: [{ port: 443 }]
