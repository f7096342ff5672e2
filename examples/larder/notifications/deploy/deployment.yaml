apiVersion: apps/v1
kind: Deployment
metadata:
  name: notifications
spec:
  selector:
    matchLabels: { app: notifications }
  template:
    metadata:
      labels: { app: notifications }
    spec:
      containers:
        - name: notifications
          image: larder/notifications
          env:
            - name: NATS_URL
              value: nats://nats.prod.svc:4222
            - name: SHOP_BACKEND
              value: http://orders.prod.svc.cluster.local
