//! Finds JUnit's jars where Debian, Maven and Gradle keep them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Framework;

const DEBIAN: &str = "/usr/share/java";
const JUPITER: &str = "org.junit.jupiter";
const PLATFORM: &str = "org.junit.platform";
const STANDALONE: &str = "junit-platform-console-standalone";

/// Places that hold jars.
pub(super) enum Store {
    /// One version of each, with no number in its name.
    Debian(PathBuf),
    Maven(PathBuf),
    Gradle(PathBuf),
}

impl Store {
    pub(super) fn all() -> Vec<Self> {
        let home = env::home_dir().unwrap_or_default();
        let gradle = env::var_os("GRADLE_USER_HOME").map_or(home.join(".gradle"), PathBuf::from);
        vec![
            Self::Debian(DEBIAN.into()),
            Self::Maven(home.join(".m2/repository")),
            Self::Gradle(gradle.join("caches/modules-2/files-2.1")),
        ]
    }

    /// Each version of an artifact with its jar, the newest first.
    fn versions(&self, group: &str, artifact: &str) -> Vec<(String, PathBuf)> {
        let folder = match self {
            Self::Debian(root) => {
                let name = if artifact == "junit" { "junit4" } else { artifact };
                let jar = root.join(format!("{name}.jar")).canonicalize();
                return Vec::from_iter(jar.map(|jar| (String::new(), jar)));
            }
            Self::Maven(root) => root.join(group.replace('.', "/")).join(artifact),
            Self::Gradle(root) => root.join(group).join(artifact),
        };
        let jar_in = |folder: PathBuf| {
            let version = folder.file_name()?.to_str()?.to_owned();
            // Gradle has one more folder, named by the jar's digest.
            let folders = children(&folder).into_iter().chain([folder.clone()]);
            let mut jars = folders.map(|it| it.join(format!("{artifact}-{version}.jar")));
            let jar = jars.find(|it| it.is_file())?;
            Some((version, jar))
        };
        let mut found: Vec<_> = children(&folder).into_iter().filter_map(jar_in).collect();
        found.sort_by_key(|(version, _)| std::cmp::Reverse(super::numbers_in(version)));
        found
    }

    fn newest(&self, group: &str, artifact: &str) -> Option<PathBuf> {
        self.versions(group, artifact).into_iter().next().map(|(_, jar)| jar)
    }

    fn junit4(&self) -> Option<Vec<PathBuf>> {
        let mut all = self.versions("junit", "junit").into_iter();
        let (_, junit) = all.find(|(version, _)| !version.starts_with('3'))?;
        let hamcrest = |name| self.newest("org.hamcrest", name);
        Some(vec![junit, hamcrest("hamcrest").or_else(|| hamcrest("hamcrest-core"))?])
    }

    fn exactly(&self, group: &str, artifact: &str, version: &str) -> Option<PathBuf> {
        self.versions(group, artifact).into_iter().find(|it| it.0 == version).map(|(_, jar)| jar)
    }

    /// Jupiter 5.x goes with the platform 1.x, and with no other. Later ones share their numbers.
    fn platform(&self, jupiter: &str) -> Option<Vec<PathBuf>> {
        let series = |version: &str| version.split('.').take(2).collect::<Vec<_>>().join(".");
        let wanted =
            series(&jupiter.strip_prefix("5.").map_or(jupiter.into(), |it| format!("1.{it}")));
        let whole = |(version, launcher): (String, PathBuf)| {
            let jar = |artifact| self.exactly(PLATFORM, artifact, &version);
            Some(vec![jar("junit-platform-commons")?, jar("junit-platform-engine")?, launcher])
        };
        let launchers = self.versions(PLATFORM, "junit-platform-launcher").into_iter();
        launchers.filter(|(version, _)| series(version) == wanted).find_map(whole)
    }

    fn junit5(&self) -> Option<Vec<PathBuf>> {
        let of_version = |(version, engine): (String, PathBuf)| {
            let jar = |artifact| self.exactly(JUPITER, artifact, &version);
            let mut jars = vec![engine, jar("junit-jupiter-api")?];
            jars.extend(self.platform(&version)?);
            jars.push(self.newest("org.opentest4j", "opentest4j")?);
            let useful = [
                jar("junit-jupiter-params"),
                self.newest("org.apiguardian", "apiguardian-api"),
                self.newest("com.univocity", "univocity-parsers"),
            ];
            jars.extend(useful.into_iter().flatten().chain(self.junit4().unwrap_or_default()));
            Some(jars)
        };
        let parts = self.versions(JUPITER, "junit-jupiter-engine").into_iter().find_map(of_version);
        parts.or_else(|| Some(vec![self.newest(PLATFORM, STANDALONE)?]))
    }

    pub(super) fn find(&self, framework: Framework) -> Option<Vec<PathBuf>> {
        if framework == Framework::Junit5 { self.junit5() } else { self.junit4() }
    }
}

/// Whether a jar of this name shows that the assignment brings the framework itself.
pub(super) fn provides(name: &str, framework: Framework) -> bool {
    let starts: &[&str] = match framework {
        Framework::Junit5 => &[STANDALONE, "junit-platform-launcher"],
        _ => &[STANDALONE, "junit-4", "junit4", "junit.jar"],
    };
    starts.iter().any(|start| name.starts_with(start))
}

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_whole_set_is_taken_from_maven_and_gradle() {
        let root = tempfile::tempdir().unwrap();
        let add = |group: &str, artifact: &str, version: &str| {
            let maven = format!("m/{}/{artifact}/{version}", group.replace('.', "/"));
            for folder in [maven, format!("g/{group}/{artifact}/{version}/0a1b")] {
                let folder = root.path().join(folder);
                fs::create_dir_all(&folder).unwrap();
                fs::write(folder.join(format!("{artifact}-{version}.jar")), "").unwrap();
            }
        };
        add("org.opentest4j", "opentest4j", "1.3.0");
        add(JUPITER, "junit-jupiter-engine", "5.11.0");
        for minor in ["9.3", "10.2"] {
            for part in ["api", "engine"] {
                add(JUPITER, &format!("junit-jupiter-{part}"), &format!("5.{minor}"));
            }
            for part in ["commons", "engine", "launcher"] {
                add(PLATFORM, &format!("junit-platform-{part}"), &format!("1.{minor}"));
            }
        }
        for store in [Store::Maven(root.path().join("m")), Store::Gradle(root.path().join("g"))] {
            let jars = store.find(Framework::Junit5).unwrap();
            assert_eq!(
                jars.iter().filter(|it| it.to_string_lossy().ends_with(".10.2.jar")).count(),
                5
            );
            assert_eq!(store.find(Framework::Junit4), None);
        }
    }
}
