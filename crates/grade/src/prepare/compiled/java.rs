//! Java as an IDE saves it: under `src` or `src/main/java`, in packages, with any main class.
//!
//! The sources go to the folder that the commands name. If the assignment does not know their
//! packages, they also go into the package that it does know, where its own classes can use them.
//! If that would break them, or the main class has another name, a small class starts theirs.

use std::collections::BTreeSet;

use gradeline_text::decode;
use regex::Regex;

use super::java_source::{Source, folders, without_package};
use super::{Recipe, above, extension, folder_of, means};
use crate::assignment::JAVA_OPTIONS_WITH_VALUES;
use crate::prepare::PreparedSubmission;
use crate::prepare::layout::{file_name, is_work, stem};

const SOURCE_FOLDERS: [&str; 2] = ["src/main/java/", "src/"];
const RESOURCES: &str = "src/main/resources/";
/// They declare no class, and a module allows no default package.
const DESCRIPTIONS: [&str; 2] = ["module-info.java", "package-info.java"];

/// A class that a command starts.
#[derive(PartialEq)]
struct MainClass {
    package: String,
    name: String,
}

struct Project<'a> {
    recipe: &'a Recipe,
    sources: Vec<Source>,
    /// Those that the student is to write.
    started: Vec<MainClass>,
    /// The package in which the assignment expects the student's classes.
    package: String,
}

pub(super) fn is_source(name: &str) -> bool {
    extension(name) == "java"
}

pub(super) fn arrange(prepared: &mut PreparedSubmission, recipe: &Recipe) {
    let Some(project) = Project::read(prepared, recipe) else { return };
    let merged = project.merged();
    let launcher = project.launcher(merged.is_some());
    if merged.is_none() && launcher.is_none() && project.fits(prepared) {
        return;
    }
    let first = project.first();
    let root = match project.named_root() {
        Some(named) => {
            let above = SOURCE_FOLDERS.iter().map(|it| above(first.root(), it));
            // An IDE starts programs in the project's folder, so their data files are there.
            prepared.folder = above.flatten().next().unwrap_or(first.root()).to_owned();
            prepared.path(named)
        }
        None if first.root().starts_with(&prepared.folder) => first.root().to_owned(),
        None => prepared.folder.clone(),
    };
    // javac looks for the classes that a launcher names from the working folder.
    let is_looked_up = merged.is_none() && launcher.is_some() && recipe.has_word("-d");
    let own_root = if is_looked_up { prepared.folder.clone() } else { root.clone() };
    project.copy_resources(prepared, &own_root, merged.is_some());
    for file in prepared.files.clone().iter().filter(|it| DESCRIPTIONS.contains(&file_name(it))) {
        prepared.rewritten.insert(file.clone(), None);
    }
    let mut moves = Vec::new();
    for (at, source) in project.sources.iter().enumerate() {
        let package = if merged.is_some() { &project.package } else { &source.package };
        let place = format!("{own_root}{}{}", folders(package), source.file_name());
        moves.extend((place != source.path).then(|| format!("{} as {place}", source.path)));
        prepared.move_file(&source.path, place.clone());
        let text = merged.as_ref().map_or(&source.text, |texts| &texts[at]);
        prepared.rewritten.insert(place, Some(text.clone()));
    }
    prepared.deviations.extend(moves.first().map(|it| format!("The build had to take {it}.")));
    if merged.is_some() {
        let (used, wanted) = (in_words(&first.package), in_words(&project.package));
        prepared.deviations.push(format!("The classes should be in {wanted}, but are in {used}."));
    }
    if let Some((MainClass { package, name }, own)) = launcher {
        let line = if package.is_empty() { String::new() } else { format!("package {package};") };
        let main =
            format!("public static void main(String[] a) throws Throwable {{ {own}.main(a); }}");
        let text = format!("{line}public class {name} {{ {main} }}\n");
        prepared.rewritten.insert(format!("{root}{}{name}.java", folders(package)), Some(text));
        prepared.deviations.push(format!("The main class should be {name}, but is {own}."));
    }
}

impl<'a> Project<'a> {
    /// `None` unless the assignment compiles Java, and says what it expects.
    fn read(prepared: &PreparedSubmission, recipe: &'a Recipe) -> Option<Self> {
        let compiles = prepared.grader.assignment.build.is_some()
            || (recipe.has_word("javac") && prepared.given_run().is_none());
        let mut started = main_classes(&recipe.words);
        if !compiles || (started.is_empty() && recipe.paths(is_source).is_empty()) {
            return None;
        }
        let is_own = |name: &&String| {
            is_source(name) && is_work(name) && !DESCRIPTIONS.contains(&file_name(name))
        };
        let read = |name: &String| Source::parse(name, decode(&prepared.read_source(name)?).0);
        let mut sources: Vec<_> = prepared.files.iter().filter(is_own).filter_map(read).collect();
        // Of two copies of a class, the one nearer to the top counts.
        sources.sort_by_key(|it| {
            (it.path.matches('/').count(), file_name(&it.path) != it.file_name())
        });
        let mut seen = BTreeSet::new();
        sources.retain(|it| seen.insert((it.package.clone(), it.file_name())));
        let is_laid = |main: &MainClass| recipe.laid.iter().any(|it| stem(it) == main.name);
        // Any other comes from a library, as JUnit's does.
        started.retain(|main| {
            is_laid(main)
                || !recipe.words.iter().any(|word| word.contains(".jar"))
                || sources.iter().any(|source| source.declares(&main.name))
        });
        let package = started.first().map(|main| main.package.clone()).unwrap_or_default();
        started.retain(|main| !is_laid(main));
        (!sources.is_empty()).then_some(Self { recipe, sources, started, package })
    }

    /// The source that tells where the project is.
    fn first(&self) -> &Source {
        let is_started = |it: &&Source| self.started.iter().any(|main| it.declares(&main.name));
        let with_main = || self.sources.iter().find(|it| it.main.is_some());
        self.sources.iter().find(is_started).or_else(with_main).unwrap_or(&self.sources[0])
    }

    /// Where the commands expect the packages' folders, if they say.
    fn named_root(&self) -> Option<&'a str> {
        let paths = self.recipe.paths(is_source);
        let path = paths.iter().find(|it| !self.recipe.lays(it)).or(paths.first())?;
        let packages = self.sources.iter().map(|it| &it.package).filter(|it| self.is_known(it));
        let roots = packages.chain([&self.package]).map(|it| without_package(folder_of(path), it));
        roots.min_by_key(|root| root.len()).filter(|root| !root.contains('*'))
    }

    /// Whether the commands find the sources where they are.
    fn fits(&self, prepared: &PreparedSubmission) -> bool {
        let Some(root) = self.named_root() else { return true };
        let is_in_place = |it: &Source| {
            it.path == prepared.path(&format!("{root}{}{}", folders(&it.package), it.file_name()))
        };
        let own = || prepared.files.iter().filter_map(|it| it.strip_prefix(&prepared.folder));
        let is_there = |path: &&str| self.recipe.lays(path) || own().any(|name| means(path, name));
        self.sources.iter().any(is_in_place)
            && self.recipe.paths(is_source).iter().all(is_there)
            && above(&prepared.folder, "src/").is_none()
    }

    /// Whether the assignment's commands or sources name this package.
    fn is_known(&self, package: &str) -> bool {
        let name = regex::escape(package);
        let pattern = Regex::new(&format!(r"\bpackage\s+{name}\s*;|(^|[^\w.]){name}\.[A-Z*]"));
        let mut texts = self.recipe.words.iter().chain(self.recipe.sources.iter().map(|it| &it.1));
        !package.is_empty() && pattern.is_ok_and(|it| texts.any(|text| it.is_match(text)))
    }

    /// The text of each source in the expected package, if that is needed and breaks none.
    fn merged(&self) -> Option<Vec<String>> {
        let packages: BTreeSet<&str> = self.sources.iter().map(|it| it.package.as_str()).collect();
        let names: BTreeSet<String> = self.sources.iter().map(Source::file_name).collect();
        // A jar names its main class in a file that we don't read.
        if self.first().package == self.package
            || (self.started.is_empty() && self.recipe.has_word("-jar"))
            || packages.iter().any(|it| self.is_known(it))
            || names.len() < self.sources.len()
        {
            return None;
        }
        let texts: Vec<_> =
            self.sources.iter().map(|it| it.moved_to(&self.package, &packages)).collect();
        // Static imports need a package, and a class may be named with its own.
        let in_packages = self.sources.iter().filter(|it| !it.package.is_empty());
        let mut full_names =
            in_packages.flat_map(|it| it.classes.iter().map(|class| qualified(&it.package, class)));
        (!full_names.any(|name| texts.iter().any(|text| text.contains(&name)))).then_some(texts)
    }

    /// The main class that is missing, and the student's that it must start.
    fn launcher(&self, is_merged: bool) -> Option<(&MainClass, String)> {
        let [wanted] = self.started.as_slice() else { return None };
        let package =
            |it: &Source| if is_merged { self.package.clone() } else { it.package.clone() };
        let mut namesakes = self.sources.iter().filter(|it| it.declares(&wanted.name)).peekable();
        if let Some(&namesake) = namesakes.peek() {
            let is_missing = namesakes.all(|it| package(it) != wanted.package);
            let can_be_named = !package(namesake).is_empty();
            return (is_missing && can_be_named)
                .then(|| (wanted, qualified(&package(namesake), &wanted.name)));
        }
        let mut mains = self.sources.iter().filter_map(|it| Some((it, it.main.as_ref()?)));
        let (source, class) = mains.next().filter(|_| mains.next().is_none())?;
        Some((wanted, qualified(&package(source), class)))
    }

    /// An IDE puts the other files of its source folders on the class path.
    fn copy_resources(&self, prepared: &mut PreparedSubmission, root: &str, is_merged: bool) {
        let (first, resources) = (self.first(), prepared.path(RESOURCES));
        let mut moves = vec![(resources.clone(), root.to_owned())];
        moves.extend((first.root() != prepared.folder).then(|| (first.root().into(), root.into())));
        if is_merged {
            let to = format!("{root}{}", folders(&self.package));
            moves.push((resources + &folders(&first.package), to.clone()));
            moves.push((folder_of(&first.path).to_owned(), to));
        }
        let is_resource = |it: &&String| is_work(it) && !is_source(it) && extension(it) != "class";
        for file in prepared.files.iter().filter(is_resource) {
            let places =
                moves.iter().filter_map(|(from, to)| Some(to.clone() + file.strip_prefix(from)?));
            let free = places.filter(|place| !prepared.files.contains(place));
            prepared.renamed.extend(free.map(|place| (file.clone(), place)));
        }
    }
}

fn main_classes(words: &[String]) -> Vec<MainClass> {
    let mut found = Vec::new();
    let is_java = |word: &str| word == "java" || word.ends_with("bin/java");
    for (at, _) in words.iter().enumerate().filter(|(_, word)| is_java(word)) {
        let is_class = |pair: &&[String]| {
            !pair[1].starts_with('-') && !JAVA_OPTIONS_WITH_VALUES.contains(&pair[0].as_str())
        };
        let Some([_, word]) = words[at..].windows(2).find(is_class) else { continue };
        let word = word.replace('/', ".");
        let (package, name) = word.rsplit_once('.').unwrap_or(("", &word));
        let main = MainClass { package: package.to_owned(), name: name.to_owned() };
        let is_name = word.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '.'));
        if is_name && !["", "java", "jar"].contains(&name) && !found.contains(&main) {
            found.push(main);
        }
    }
    found
}

fn qualified(package: &str, class: &str) -> String {
    if package.is_empty() { class.to_owned() } else { format!("{package}.{class}") }
}

fn in_words(package: &str) -> String {
    if package.is_empty() { "no package".to_owned() } else { format!("the package {package}") }
}
