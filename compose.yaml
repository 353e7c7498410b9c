# Put your variables in a file named .env beside this one: see docs/hosting.md.
# The name keeps the volume the same if this folder is renamed.
name: shotgun-diaries

services:
  bot:
    build: .
    env_file: .env
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    mem_limit: 1g

volumes:
  data:
