//! Vetting an integration's result.

use serde_json::json;

use crate::support::{Ran, Scratch, column};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR....\0\0\0\0IEND\xaeB`\x82";

fn vet(integration: &str, name: &str, contents: impl AsRef<[u8]>, extra: &[&str]) -> Ran {
    let scratch = Scratch::new();
    scratch.write(&format!("project/{name}"), contents);
    scratch.run(
        &[
            &[
                "vet",
                "scientific-paper-writer",
                integration,
                name,
                "--explain",
            ],
            extra,
        ]
        .concat(),
    )
}

#[test]
fn a_figure_must_be_what_it_claims() {
    let svg = "\u{feff}<?xml version='1.0'?>\n<!-- by hand -->\n<!DOCTYPE svg>\n<svg xmlns='x'><g/></svg>";
    vet("generate-image", "a.PNG", PNG, &[]).says(0, &["accepted"]);
    vet("generate-image", "a.svg", svg, &[]).says(0, &["accepted"]);
    vet(
        "generate-image",
        "a.jpg",
        b"\xff\xd8\xff\xe0....\xff\xd9",
        &[],
    )
    .says(0, &["accepted"]);
    vet("generate-image", "a.tmp", PNG, &["--format", "png"]).says(0, &["accepted"]);

    vet("generate-image", "a.svg", PNG, &[]).says(1, &["is a png file, not svg"]);
    vet("generate-image", "a.png", &PNG[..20], &[]).says(1, &["cut short"]);
    vet("generate-image", "a.svg", "<html><svg></svg></html>", &[]).says(1, &["is not a svg"]);
    vet("generate-image", "a.png", "", &[]).says(1, &["is not a png"]);
    vet("generate-image", "a.txt", PNG, &[]).says(1, &["does not claim"]);
}

#[test]
fn a_bad_result_gives_the_fallback_and_keeps_its_reason() {
    let (scratch, args) = (
        Scratch::new(),
        [
            "vet",
            "scientific-paper-writer",
            "generate-image",
            "absent.png",
        ],
    );
    assert_eq!(
        scratch.run(&args).says(1, &[]).all(),
        "use the fallback: [FIGURE NEEDED]\n"
    );
    assert_eq!(scratch.json(&args)["reason"], json!(null));
    scratch
        .run(&[&args[..], &["--explain"]].concat())
        .says(1, &["absent.png cannot be read: no such file"]);
}

#[test]
fn records_need_their_fields_and_prose_avoids_its_terms() {
    let citation = json!({"Title": "A", "authors": ["B"], "year": 2020});
    vet(
        "citation-management",
        "c.json",
        json!([citation]).to_string(),
        &[],
    )
    .says(0, &[]);
    let lacking = json!([citation, {"title": "C", "authors": [], "year": 1}]);
    vet("citation-management", "c.json", lacking.to_string(), &[])
        .says(1, &["no `authors` in record 2"]);
    vet("citation-management", "c.json", "[", &[]).says(1, &["not valid JSON"]);
    vet("scientific-writing", "a.md", "It served as an aid.", &[]).says(0, &[]);
    vet("scientific-writing", "a.md", "As an\nAI, I cannot.", &[])
        .says(1, &["forbidden term \"as an AI\""]);
}

#[test]
fn search_results_lose_their_duplicates() {
    let scratch = Scratch::new();
    let known = json!([{"doi": "10.1/AB"}, {"pmid": 42}, {"url": "http://www.example.org/p/"}, {"title": "Cells: a review"}]);
    let found = json!({"results": [
        {"title": "by doi", "DOI": "https://doi.org/10.1/ab"},
        {"title": "by pmid", "url": "https://pubmed.ncbi.nlm.nih.gov/42/"},
        {"title": "by url", "url": "https://example.org/p?utm_source=x#top"},
        {"title": "CELLS - A Review."},
        {"title": "new", "doi": "10.1/cd", "url": "https://doi.org/10.1/cd"},
        {"title": "New!"},
        {"title": "other page", "doi": "", "url": "https://example.org/p?id=2"},
    ]});
    scratch
        .write("project/known.json", known.to_string())
        .write("project/found.json", found.to_string());
    let report = scratch.json(&[
        "vet",
        "scientific-paper-writer",
        "research-lookup",
        "found.json",
        "--against",
        "known.json",
    ]);
    assert_eq!(column(&report["results"], "title"), ["new", "other page"]);
    assert_eq!(report["duplicates"], 5);
}
