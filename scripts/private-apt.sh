# shellcheck shell=bash
# apt with lists of its own, for fetching Debian's packages without installing them. It needs no root.

# The archive that this Debian system installs from.
debian_mirror() {
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' | awk '$2 !~ /-/ && /debian/ && !seen++ { print $1 }'
}

# use_private_apt FOLDER RELEASE [ARCHITECTURE]. To it nothing is installed, so `install -d` fetches all that is needed.
use_private_apt() {
  local folder=$1 release=$2 architecture=${3:-$(dpkg --print-architecture)} archive
  archive="[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror)"
  mkdir -p "$folder"/{lists/partial,archives/partial,nothing}
  : >"$folder/status"
  printf '%s\n' "deb $archive $release main" "deb-src $archive $release main" >"$folder/sources.list"
  [[ $release != *-backports ]] || echo "deb $archive ${release%-*} main" >>"$folder/sources.list"
  private_apt_options=(-qq -o "Dir::Etc::SourceList=$folder/sources.list" -o "Dir::Etc::SourceParts=$folder/nothing"
    -o "Dir::Etc::PreferencesParts=$folder/nothing" -o "Dir::State=$folder" -o "Dir::State::status=$folder/status"
    -o "Dir::Cache=$folder" -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  private_apt update
}

private_apt() { apt-get "${private_apt_options[@]}" "$@" </dev/null; }
