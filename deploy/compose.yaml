# REFEREE_NAME=referee.example docker compose -f deploy/compose.yaml up -d --build
name: paper-referee
services:
  referee:
    build: { context: .., dockerfile: deploy/Containerfile }
    environment:
      REFEREE_PUBLIC: https://${REFEREE_NAME:?the server's name}
      REFEREE_PROXY: 172.29.64.2
      REFEREE_KEEP_DAYS: ${REFEREE_KEEP_DAYS:-30}
      REFEREE_MOST_GB: ${REFEREE_MOST_GB:-20}
      REFEREE_CONTACT: ${REFEREE_CONTACT:-}
      REFEREE_TABLES: ${REFEREE_TABLES:-24}
      REFEREE_SECRET: ${REFEREE_SECRET:-}
    volumes: [data:/data]
    networks: { inner: { ipv4_address: 172.29.64.3 } }
    init: true
    restart: unless-stopped
    stop_grace_period: 2m
  caddy:
    image: caddy:2
    environment:
      REFEREE_NAME: ${REFEREE_NAME}
      REFEREE_UPSTREAM: referee:8642
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", caddy:/data]
    networks: { inner: { ipv4_address: 172.29.64.2 } }
    restart: unless-stopped
networks:
  inner: { ipam: { config: [{ subnet: 172.29.64.0/24 }] } }
volumes: { data: {}, caddy: {} }
