# One daemon for the contest in contest/contest.yaml, next to this file. See docs/deploy.md.
name: fallible

services:
  fallible:
    image: fallible:local
    build: ..
    command:
      - serve
      - /contest/contest.yaml
      - --listen=:7400
      - --advertise=${FALLIBLE_HOST:?set it to the name by which teams reach this machine}
    ports:
      - "7400:7400" # gRPC
      - "7480:7480" # pages
    volumes:
      - data:/data
      - type: bind
        source: ./contest
        target: /contest
        read_only: true
        bind:
          create_host_path: false
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 20s

volumes:
  data:
