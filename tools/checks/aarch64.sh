#!/bin/bash
# Unpacks Debian's R for 64-bit Arm into FOLDER/root, and writes FOLDER/bin/R and
# FOLDER/bin/Rscript, which run it under qemu. It compiles with the cross
# compiler, at the host's own speed.
#
#   tools/checks/aarch64.sh FOLDER
set -euo pipefail
mkdir -p "$1"/{lists/partial,archives/partial,root,bin}
cd "$1"
root=$PWD/root

touch status
apt=(
  apt-get -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64
  "-oDir::State::Lists=$PWD/lists" "-oDir::State::status=$PWD/status"
  "-oDir::Cache=$PWD"
)
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends r-base-core \
  r-cran-{callr,cli,generics,lavaan,loo,mvtnorm,parallelly,posterior,psych} \
  r-cran-{rcpp,rcppeigen,rlang,rstantools,survey,testthat,withr}
for package in archives/*.deb; do dpkg -x "$package" root; done

# The packages expect to be at /.
find root -lname '/*' -exec sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$root" {} \;
home=$root/usr/lib/R
cp "$home/etc/Renviron.ucf" "$root/etc/R/Renviron"
sed -i -E "s#/usr/(local/)?(lib|share|\\$\\{libnn[a-z_]*\\})/R#$root&#g" \
  "$home/bin/R" "$root"/etc/R/Renviron*
sed -i -E "s#^((CC|CXX[0-9]*) = )#\1aarch64-linux-gnu-#; s#^LIBR = .*#LIBR =#" \
  "$root/etc/R/Makeconf"

libraries=$home/lib$(printf ":$root/%s" {,usr/}lib/aarch64-linux-gnu \
  usr/lib/aarch64-linux-gnu/{blas,lapack})
mv "$home/bin/exec/R" "$home/bin/exec/R.arm"
cat >"$home/bin/exec/R" <<EOF
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -E "LD_LIBRARY_PATH=$libraries" \\
  "$root/lib/ld-linux-aarch64.so.1" "$home/bin/exec/R.arm" "\$@"
EOF
# The host's Rscript only starts the R that RHOME names.
cat >"$home/bin/Rscript" <<EOF
#!/bin/sh
RHOME="$home" exec "$(command -v Rscript)" "\$@"
EOF
chmod +x "$home/bin/exec/R"
ln -sf "$home"/bin/{R,Rscript} bin
