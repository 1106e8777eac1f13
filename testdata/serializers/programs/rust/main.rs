#![allow(unused, non_snake_case, non_camel_case_types)]

extern crate self as nats;

/// Stands in for the broker's client.
#[derive(Default)]
pub struct Connection(Vec<String>);

impl Connection {
    pub fn publish(&mut self, subject: &str, data: String) {
        self.0.push(data);
    }
}

type Unit = (&'static str, fn(&mut Connection), fn(&str) -> serde_json::Result<()>);

// record.py writes it.
include!("units.rs");

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let (name, event) = line.split_once('\t').unwrap_or((&line, ""));
        let (_, write, read) = UNITS.iter().find(|unit| unit.0 == name).unwrap();
        if event.is_empty() {
            let mut connection = Connection::default();
            write(&mut connection);
            println!("{}", connection.0.join("\t"));
        } else {
            println!("{}", read(event).map_or_else(|refusal| format!("{:?}", refusal.classify()), |()| "ok".into()));
        }
    }
}
