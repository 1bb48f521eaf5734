# shellcheck shell=bash
# Shared by the scripts. Source it; it sets $root (the checkout) and $cache (downloads).

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${JFRVIEW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jfrview}
export root cache

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Installs Debian packages. On other systems, or without the right to, says what is missing.
install_packages() {
  [ $# -gt 0 ] || return 0
  has apt-get || die "install your system's equivalents of these Debian packages: $*"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if [ "$(id -u)" -ne 0 ]; then
    has sudo || die "run this as root first: apt-get install $*"
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing $*" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the old package lists" >&2
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >&2
}

# need COMMAND:PACKAGE...: installs the packages whose commands are not on the PATH.
need() {
  local pair missing=()
  for pair in "$@"; do
    has "${pair%%:*}" || missing+=("${pair#*:}")
  done
  install_packages "${missing[@]}"
}

# need_files GLOB:PACKAGE...: installs the packages whose files are not there.
need_files() {
  local pair missing=()
  for pair in "$@"; do
    compgen -G "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  install_packages "${missing[@]}"
}

# Prints the home of the JDK in JAVA_HOME or on the PATH; fails if there is none.
default_jdk() {
  if [ -x "${JAVA_HOME:-}/bin/javac" ] && [ -n "${JAVA_HOME:-}" ]; then
    echo "$JAVA_HOME"
  else
    has javac && dirname "$(dirname "$(readlink -f "$(command -v javac)")")"
  fi
}

need_build_tools() {
  local missing=()
  has "${CXX:-c++}" || missing+=(g++)
  has "${CC:-cc}" || missing+=(gcc)
  has cmake || missing+=(cmake)
  has ninja || missing+=(ninja-build)
  has xz || missing+=(xz-utils)
  default_jdk >/dev/null || missing+=(default-jdk-headless)
  [ -d /etc/ssl/certs ] || missing+=(ca-certificates)
  install_packages "${missing[@]}"
}

# from_conda_forge FOLDER WHAT ARGUMENT...: installs packages into FOLDER, unless that is done.
from_conda_forge() {
  [ ! -f "$1/.complete" ] || return 0
  has micromamba || die "install micromamba, which gets $2 from conda-forge"
  echo "Installing $2" >&2
  rm -rf "$1"
  micromamba create -q -y -p "$1" -c conda-forge "${@:3}" >&2
  touch "$1/.complete"
}

# need_python MODULE:PACKAGE...: sets $python to an interpreter that has all the modules.
need_python() {
  local modules=("${@%%:*}") attempt
  for attempt in first second; do
    for python in python3 /usr/bin/python3; do
      "$python" -c "import $(IFS=,; echo "${modules[*]}")" 2>/dev/null && return
    done
    [ "$attempt" = second ] || install_packages "${@#*:}"
  done
  die "no python3 here can import: ${modules[*]}"
}

# With its sanitizers and libFuzzer.
need_clang() {
  [ -d "$(clang++-19 -print-resource-dir 2>/dev/null)/lib/linux" ] ||
    install_packages clang-19 libclang-rt-19-dev
}

# The real services that the tests and the scoreboard start.
need_services() {
  need_files /usr/share/tomcat10/bin:tomcat10-common /usr/share/java/HikariCP.jar:libhikaricp-java \
    /usr/share/java/postgresql.jar:libpostgresql-jdbc-java /usr/share/java/slf4j-nop.jar:libslf4j-java \
    /usr/share/java/zookeeper.jar:libzookeeper-java '/usr/lib/postgresql/*/bin/initdb:postgresql' \
    /usr/share/java/netty-codec-http.jar:libnetty-java /usr/share/java/jackson-databind.jar:libjackson2-databind-java
}
