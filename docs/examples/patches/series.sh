#!/bin/sh
# Makes a repository in the folder "service", whose last eight commits tune a server.
set -e
git init --quiet service
cd service
commit() { git add . && git -c user.name=example -c user.email=example@localhost commit --quiet --message "$1"; }
tune() { echo "$1=$2" >"$1.conf" && commit "Set $1 to $2"; }

for setting in workers=4 buffer=64 cache=128 retries=1 port=8080; do echo "$setting" >"${setting%=*}.conf"; done
cat >check.sh <<'CHECK'
for file in ./*.conf; do . "$file"; done
[ $((workers * buffer + cache)) -le 1000 ] || { echo "out of memory"; exit 1; }
[ "$port" -ge 1024 ] || { echo "port $port needs root"; exit 1; }
CHECK
commit "Start the service"
git tag good

tune retries 2
tune workers 8
tune cache 192
tune log debug
tune retries 3
tune buffer 128
tune port 443
tune timeout 30
