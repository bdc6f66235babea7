#!/bin/bash
# Builds the image $1 without a container registry: the base is made by debootstrap, once, in the
# folder $2. Needs root, debootstrap and apptainer. Run from the top of the checkout.
set -euo pipefail
image=$1
base=$2

if [ ! -d "$base" ]; then
    rm -rf "$base.part"
    mkdir -p "$base.part"
    debootstrap --variant=minbase --include=ca-certificates,procps,python3,python3-venv \
        bookworm "$base.part" > "$base.log"
    # A user namespace maps root alone, and cannot copy device files.
    chown -hR 0:0 "$base.part"
    find "$base.part/dev" -mindepth 1 -delete
    echo 'APT::Sandbox::User "root";' > "$base.part/etc/apt/apt.conf.d/single-user"
    mv "$base.part" "$base"
fi

# The host's certificates are lent to pip for the build, and do not stay in the image.
unshare --map-root-user apptainer build --force \
    --bind /etc/ssl/certs/ca-certificates.crt:/etc/ssl/certs/ca-certificates.crt:ro \
    --build-arg BOOTSTRAP=localimage --build-arg BASE="$base" \
    "$image" containers/tumortracer.def
