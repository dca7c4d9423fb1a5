//! `--shard I/N`: one machine's part of a class.

use std::str::FromStr;

use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1 to `count`.
    number: u32,
    count: u32,
}

impl Shard {
    /// Depends on the id alone, so a late submission moves nobody to another machine.
    pub fn holds(self, id: &str) -> bool {
        let digest = Sha256::digest(id);
        let hash = u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]);
        hash % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        text.split_once('/')
            .and_then(parse)
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write it as I/N, with I from 1 to N, such as 2/4")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_student_is_in_one_shard_and_the_shards_are_about_even() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        let ids: Vec<String> = (0..900).map(|number| number.to_string()).collect();
        for id in &ids {
            assert_eq!(shards.iter().filter(|shard| shard.holds(id)).count(), 1);
        }
        for shard in shards {
            assert!((250..350).contains(&ids.iter().filter(|id| shard.holds(id)).count()));
        }
    }

    #[test]
    fn the_split_is_the_same_in_every_release() {
        // SHA-256 of "abc" starts with ba7816bf, which is 319 modulo 1,000.
        assert!("320/1000".parse::<Shard>().unwrap().holds("abc"));
    }

    #[test]
    fn only_a_number_within_the_count_is_accepted() {
        for text in ["0/2", "3/2", "1/0", "1", "a/b", "-1/2", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
