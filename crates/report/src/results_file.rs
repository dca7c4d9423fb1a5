//! Writes and reads results.json a submission at a time, with the transcripts kept on disk.

use std::fmt;
use std::io::{self, Write};

use gradeline_results::{Results, SubmissionResult, Transcripts};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeMap, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Grading, json};

const SUBMISSIONS: &str = "submissions";

pub(super) fn write(grading: Grading, output: &mut dyn Write) -> io::Result<()> {
    json::write(&grading, output)
}

/// The results without their transcripts, which go to `transcripts`.
pub(super) fn read(
    input: impl io::Read,
    transcripts: &mut Transcripts,
) -> serde_json::Result<Results> {
    let mut parser = serde_json::Deserializer::from_reader(input);
    let results = parser.deserialize_map(FileReader(transcripts))?;
    parser.end().map(|()| results)
}

impl Serialize for Grading<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Results { assignment, host, not_understood, .. } = self.results;
        let frame = Results {
            assignment: assignment.clone(),
            host: host.clone(),
            not_understood: not_understood.clone(),
            submissions: Vec::new(),
            ..*self.results
        };
        let frame = serde_json::to_value(frame).map_err(ser::Error::custom)?;
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in frame.as_object().into_iter().flatten() {
            match key.as_str() {
                SUBMISSIONS => map.serialize_entry(key, &ListWriter(*self))?,
                _ => map.serialize_entry(key, value)?,
            }
        }
        map.end()
    }
}

struct ListWriter<'a>(Grading<'a>);

impl Serialize for ListWriter<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for submission in self.0.submissions() {
            list.serialize_element(&submission.map_err(ser::Error::custom)?)?;
        }
        list.end()
    }
}

struct FileReader<'a>(&'a mut Transcripts);

impl<'de> Visitor<'de> for FileReader<'_> {
    type Value = Results;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Results, A::Error> {
        let (mut frame, mut submissions) = (Map::new(), Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            let value = if key == SUBMISSIONS {
                submissions = map.next_value_seed(ListReader(self.0))?;
                Value::Array(Vec::new())
            } else {
                map.next_value()?
            };
            frame.insert(key, value);
        }
        let frame = Results::deserialize(Value::Object(frame)).map_err(de::Error::custom)?;
        Ok(Results { submissions, ..frame })
    }
}

struct ListReader<'a>(&'a mut Transcripts);

impl<'de> DeserializeSeed<'de> for ListReader<'_> {
    type Value = Vec<SubmissionResult>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ListReader<'_> {
    type Value = Vec<SubmissionResult>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of submissions")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut submissions = Vec::new();
        while let Some(mut submission) = list.next_element()? {
            let no_room = |error| de::Error::custom(format!("{NO_ROOM}: {error}"));
            self.0.set_aside(&mut submission).map_err(no_room)?;
            submissions.push(submission);
        }
        Ok(submissions)
    }
}

/// Starts the message of the one error in reading that is not the file's fault.
pub(super) const NO_ROOM: &str = "can't write a temporary file";
