# shellcheck shell=bash
# Shared by the scripts that run from a checkout.

# Whether a module's jars are missing, older than a source file, or from a checkout that has moved.
is_stale() {
  local root=$1 stamp=$1/$2/target/classpath
  [ -s "$stamp" ] || return 0
  [ "$2" != fastload-cli ] || grep -qF "$root/fastload-mr/target/" "$stamp" || return 0
  [ -n "$(find "$root/pom.xml" "$root"/fastload-*/pom.xml "$root"/fastload-*/src/main "$root"/plugins/*/{pom.xml,src/main} -newer "$stamp" -print -quit 2>/dev/null)" ]
}

# Builds a module and those that it needs. Maven's output goes to standard error.
build_if_stale() {
  local root=$1 module=$2
  is_stale "$root" "$module" || return 0
  if ! command -v mvn >/dev/null; then
    echo "fastload: this checkout needs building, and mvn is not on PATH" >&2
    exit 1
  fi
  (
    # Commands that start together build once. Where there is no flock, as on macOS, they must not start together.
    ! command -v flock >/dev/null || flock 9
    is_stale "$root" "$module" || exit 0
    if [ -e "$root/$module/target/classpath" ]; then
      echo "Building FastLoad, whose sources have changed." >&2
    else
      echo "Building FastLoad. The first build downloads its libraries." >&2
    fi
    mkdir -p "$root/target"
    touch "$root/target/build-started"
    mvn -B -q -f "$root/pom.xml" -pl "$module" -am -Dquick -Dmaven.test.skip -Dstyle.color=never package >&2 </dev/null 9>&- || exit 1
    # So that a file saved during the build counts as changed.
    touch -r "$root/target/build-started" "$root/$module/target/classpath"
  ) 9>"$root/.build.lock" || exit 1
}
