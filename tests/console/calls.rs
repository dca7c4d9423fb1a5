//! Calling the functions of a loaded file.

use gradeline::{Program, Session};
use tempfile::TempDir;

fn load(interpreter: &str, name: &str, source: &str) -> (Session, TempDir) {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), source).unwrap();
    (Program::new(interpreter).current_dir(&folder).load(name).unwrap(), folder)
}

fn converses(mut module: Session) {
    assert_eq!(module.turn().text(), "");
    assert_eq!(module.call("double(4)").unwrap().returned(), Some("8"));
    let asking = module.call("ask()").unwrap();
    assert_eq!((asking.text(), asking.is_waiting()), ("Number: ", true));
    assert_eq!(module.send("21").unwrap().returned(), Some("42"));
    assert!(module.call("double()").unwrap_err().to_string().contains("argument"));
    assert_eq!(module.call("double(1)").unwrap().returned(), Some("2"));
}

#[test]
fn python_functions_work_though_the_file_plays_unguarded() {
    let source = "print('Welcome')
def ask(): return double(int(input('Number: ')))
while True:
    try: level = int(input('Level: ')); break
    except: pass
print(level)
def double(n): return n * 2";
    let (module, _folder) = load("python3", "game.py", source);
    converses(module);
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_methods_work_though_the_file_plays_unguarded() {
    let source = "def double(n) = n * 2
def ask; print 'Number: '; double(gets.to_i); end
puts 'Welcome'
loop { ask rescue retry }";
    let (module, _folder) = load("ruby", "game.rb", source);
    converses(module);
}
