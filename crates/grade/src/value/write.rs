//! Writes a value as a language's source: to pass it to a function, or to show it to a person.

use gradeline_console::language::Language::{self, Java, Python, Ruby};

use super::{Object, Value};

impl Value {
    /// As a student would write it. An object is its text.
    pub fn source(&self, language: Language) -> String {
        self.written(language, false)
    }

    /// Source that gives this value inside the harness, where an object is found by its number.
    pub(crate) fn argument(&self, language: Language) -> String {
        self.written(language, true)
    }

    fn written(&self, language: Language, is_to_run: bool) -> String {
        let write = |value: &Self| value.written(language, is_to_run);
        let joined = |items: &[Self]| items.iter().map(write).collect::<Vec<_>>().join(", ");
        let entries = |pairs: &[(Self, Self)], form: fn(String, String) -> String| {
            pairs.iter().map(|(k, v)| form(write(k), write(v))).collect::<Vec<_>>().join(", ")
        };
        match (self, language) {
            (Self::Nothing, Python) => "None".to_owned(),
            (Self::Nothing, Ruby) => "nil".to_owned(),
            (Self::Nothing, Java) => "null".to_owned(),
            (Self::Bool(flag), Python) => if *flag { "True" } else { "False" }.to_owned(),
            (Self::Bool(flag), _) => flag.to_string(),
            (Self::Int(whole), Java) if is_to_run && whole.bits() > 63 => {
                format!("new BigInteger(\"{whole}\")")
            }
            (Self::Int(whole), Java) if is_to_run && i32::try_from(whole).is_err() => {
                format!("{whole}L")
            }
            // Python refuses to read more than 4,300 decimal digits.
            (Self::Int(whole), Python) if is_to_run && whole.bits() > 4096 => format!("{whole:#x}"),
            (Self::Int(whole), _) => whole.to_string(),
            (Self::Float(float), _) => float_source(*float, language),
            (Self::Text(text), _) => quoted(text, '"', language),
            (Self::Char(text), _) => quoted(text, '\'', language),
            (Self::Symbol(name), _) if is_name(name) => format!(":{name}"),
            (Self::Symbol(name), _) => format!(":{}", quoted(name, '"', language)),
            (Self::Bytes(bytes), Python) => format!("b\"{}\"", bytes.escape_ascii()),
            (Self::Bytes(bytes), Ruby) => format!("{bytes:?}.pack(\"C*\")"),
            (Self::Bytes(bytes), Java) => {
                let signed: Vec<_> = bytes.iter().map(|it| it.cast_signed().to_string()).collect();
                format!("new byte[] {{{}}}", signed.join(", "))
            }
            (Self::List(items), Java) if is_to_run => {
                format!("new ArrayList<>(Arrays.asList({}))", joined(items))
            }
            (Self::Tuple(items), Java) => {
                format!("new {} {{{}}}", self.java_type(), joined(items))
            }
            (Self::Tuple(items), Python) if items.len() == 1 => format!("({},)", joined(items)),
            (Self::Tuple(items), Python) => format!("({})", joined(items)),
            (Self::List(items) | Self::Tuple(items), _) => format!("[{}]", joined(items)),
            (Self::Set(items), Python) if items.is_empty() => "set()".to_owned(),
            (Self::Set(items), Python) => format!("{{{}}}", joined(items)),
            (Self::Set(items), Ruby) if is_to_run => {
                format!("(require \"set\"; Set[{}])", joined(items))
            }
            (Self::Set(items), Ruby) => format!("Set[{}]", joined(items)),
            (Self::Set(items), Java) if is_to_run => {
                format!("new LinkedHashSet<>(Arrays.asList({}))", joined(items))
            }
            (Self::Set(items), Java) => format!("Set.of({})", joined(items)),
            (Self::Dict(pairs), Python) => {
                format!("{{{}}}", entries(pairs, |k, v| format!("{k}: {v}")))
            }
            (Self::Dict(pairs), Ruby) => {
                format!("{{{}}}", entries(pairs, |k, v| format!("{k} => {v}")))
            }
            // `Map.of` has another order in each run.
            (Self::Dict(pairs), Java) if is_to_run => {
                let entries = entries(pairs, |k, v| format!("Map.entry({k}, {v})"));
                format!("new HashMap<>(Map.ofEntries({entries}))")
            }
            (Self::Dict(pairs), Java) => {
                format!("Map.of({})", entries(pairs, |k, v| format!("{k}, {v}")))
            }
            (Self::Object(object), _) if is_to_run => object.reference(language),
            (Self::Object(object), _) if object.has_telling_text() => object.shown.clone(),
            (Self::Object(object), _) if object.fields.is_empty() => format!("<{}>", object.class),
            (Self::Object(object), _) => {
                let field = |name: String, value| format!("{}={value}", name.trim_matches('"'));
                format!("{}({})", object.class, entries(&object.fields, field))
            }
        }
    }

    /// The type of an array's items is that of the widest.
    fn java_type(&self) -> String {
        match self {
            Self::Bool(_) => "boolean".to_owned(),
            Self::Int(whole) => {
                if i32::try_from(whole).is_ok() { "int" } else { "long" }.to_owned()
            }
            Self::Float(_) => "double".to_owned(),
            Self::Char(_) => "char".to_owned(),
            Self::Text(_) | Self::Nothing => "String".to_owned(),
            Self::Object(object) => object.class.clone(),
            Self::Tuple(items) => {
                let width = |name: &String| {
                    ["int", "long", "double"].iter().position(|it| name.starts_with(it))
                };
                let widest = items.iter().map(Self::java_type).max_by_key(width);
                format!("{}[]", widest.as_deref().unwrap_or("int"))
            }
            _ => "Object".to_owned(),
        }
    }
}

impl Object {
    fn reference(&self, language: Language) -> String {
        let Self { class, number, .. } = self;
        match language {
            Python => format!("__gradeline_objects__[{number}]"),
            Ruby => format!("GradelineCalls::OBJECTS[{number}]"),
            Java => format!("(({class}) gradelineObjects.get({number}))"),
        }
    }
}

fn float_source(float: f64, language: Language) -> String {
    let (not_a_number, infinity) = match language {
        _ if float.is_finite() => return format!("{float:?}"),
        Python => ("float(\"nan\")", "float(\"inf\")"),
        Ruby => ("Float::NAN", "Float::INFINITY"),
        Java => ("Double.NaN", "Double.POSITIVE_INFINITY"),
    };
    let sign = if float < 0.0 { "-" } else { "" };
    format!("{sign}{}", if float.is_nan() { not_a_number } else { infinity })
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn quoted(text: &str, quote: char, language: Language) -> String {
    let mut written = String::from(quote);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\n' => written += "\\n",
            '\r' => written += "\\r",
            '\t' => written += "\\t",
            '#' if language == Ruby && matches!(letters.peek(), Some('{' | '$' | '@')) => {
                written += "\\#";
            }
            _ if letter == quote || letter == '\\' => written.extend(['\\', letter]),
            _ if letter.is_control() => written += &format!("\\u{:04x}", u32::from(letter)),
            _ => written.push(letter),
        }
    }
    written.push(quote);
    written
}
