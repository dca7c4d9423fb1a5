//! Flash cards for Anki: the code on the front, its output and the explanation on the back.

use csv::{QuoteStyle, WriterBuilder};

use super::{Item, Written, html, shown};

pub(super) fn write(title: &str, items: &[Item]) -> Written {
    let headers = format!("#separator:Tab\n#html:true\n#deck:{title}\n#tags column:3\n");
    let mut cards = WriterBuilder::new()
        .delimiter(b'\t')
        .quote_style(QuoteStyle::Always)
        .from_writer(headers.into_bytes());
    for item in items {
        let snippet = item.snippet;
        let back = html::answer(shown(&snippet.output)) + &html::explanation(snippet);
        let tags: Vec<_> = item.tags().iter().map(|tag| tag.replace(' ', "_")).collect();
        cards.write_record([side(&html::question(snippet)), side(&back), tags.join(" ")])?;
    }
    Ok(cards.into_inner()?)
}

fn side(html: &str) -> String {
    // Anki acts on these wherever they stand.
    let html =
        ["sound:", "latex]", "$]", "$$]", "anki:"].iter().fold(html.to_owned(), |html, tag| {
            html.replace(&format!("[{tag}"), &format!("&#91;{tag}"))
        });
    // Cards are centred, which would undo the indentation.
    format!("<div style='text-align:left'>{html}</div>")
}
