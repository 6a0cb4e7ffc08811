# Sourced by tools/run, tools/test and .ci/run. All output goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the named Debian packages that are missing.
install_packages() {
  # Without apt, CMake names whatever it can't find.
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# Installs what the build needs, and configures build/ with the given preset and options.
configure() {
  local packages
  mapfile -t packages <"$root/tools/packages.txt"
  install_packages "${packages[@]}"
  cmake -S "$root" --preset "$@" --log-level=WARNING
} >&2

# Brings the given targets up to date, silently if they already are.
build() {
  [ "$root/build/.configured" -nt "$root/tools/packages.txt" ] ||
    { configure release && touch "$root/build/.configured"; }
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed/d'
} >&2

# Makes build/venv with all that the tests need, and has build/ make the Python module for it.
enable_python() {
  local packages file requirements=()
  mapfile -t packages < <(cat "$root/tools/packages.txt" "$root"/tests/*/packages.txt)
  install_packages "${packages[@]}"
  [ -x "$root/build/venv/bin/pip" ] || python3 -m venv "$root/build/venv"
  for file in "$root"/tests/*/requirements.txt; do requirements+=(-r "$file"); done
  "$root/build/venv/bin/pip" install -q --disable-pip-version-check "${requirements[@]}"
  configure release -DDELRAY_PYTHON=ON -DPython_EXECUTABLE="$root/build/venv/bin/python"
} >&2
