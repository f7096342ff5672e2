# Lets sentinel reach OSV's API. Narrow it to your proxy, if you have one.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-osv
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: sentinel }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
      ports: [{ port: 443 }]
