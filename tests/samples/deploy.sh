#!/bin/bash
source ./lib/log.sh
. "$(dirname "$0")/env.sh"

readonly TARGET=production
RETRIES=3

# Uploads one build.
upload() {
    local file=$1
    attempt=0
    log_info "$file"
}

function main {
    upload build.tar
}
