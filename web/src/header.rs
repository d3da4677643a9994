use crate::app::{Stage, use_app};
use crate::controls::{Menu, later, on_shortcut};
use crate::export::ExportMenu;
use crate::help::Help;
use crate::opening::{choose_files, choose_folder};
use crate::search::SearchBox;
use crate::share::Share;
use leptos::prelude::*;
use rankline_protocol::{Outline, units};

#[component]
pub fn Header() -> impl IntoView {
    let app = use_app();
    let is_open = Memo::new(move |_| *app.stage.read() == Stage::Open);
    on_shortcut("o", choose_files);
    Effect::new(move || {
        document().set_title(&if is_open.get() {
            format!("{} · Rankline", app.title.get())
        } else {
            "Rankline".into()
        });
    });
    let run = move || {
        view! {
            <span class="run" title=app.title>{app.title}</span>
            <span class="facts">{move || facts(&app.outline.read())}</span>
        }
    };
    view! {
        <header>
            <h1>"Rankline"</h1>
            {move || is_open.get().then(run)}
            <span class="grow" />
            {move || is_open.get().then(|| later(|| SearchBox().into_any()))}
            <Menu label="Open">
                <button class="item" on:click=|_| choose_files()>"Files…"</button>
                <button class="item" on:click=|_| choose_folder()>"Folder…"</button>
                <button class="item" on:click=move |_| app.close()>"Start page"</button>
            </Menu>
            {move || is_open.get().then(|| later(|| view! { <ExportMenu /> <Share /> }.into_any()))}
            <Help />
        </header>
    }
}

fn facts(outline: &Outline) -> String {
    let processes = outline.tracks.chunk_by(|one, other| one.key.process == other.key.process).count();
    let mut facts = vec![outline.about.format_name.clone(), units::counted(processes as u64, "rank")];
    if outline.tracks.len() > processes {
        facts.push(units::counted(outline.tracks.len() as u64, "thread"));
    }
    let length = outline.about.excerpt.map_or(outline.span, |excerpt| excerpt.length());
    facts.extend((length > 0).then(|| units::duration(length)));
    facts.join(", ")
}
