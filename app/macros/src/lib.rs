//! Leptos's view syntax, compiled to a string of HTML with holes.
//!
//! Leptos's own macro makes a type of each element, attribute and closure, and their code would be
//! a fifth of the download. `app/src/ui/template.rs` fills the holes.

mod element;

use proc_macro2::TokenStream;
use quote::quote;
use rstml::node::{Node, NodeAttribute, NodeElement};
use syn::{Error, Result};

#[proc_macro]
pub fn view(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let expanded = rstml::parse2(input.into()).and_then(|nodes| siblings(&nodes));
    expanded.unwrap_or_else(Error::into_compile_error).into()
}

fn siblings(nodes: &[Node]) -> Result<TokenStream> {
    let views = nodes.iter().map(single).collect::<Result<Vec<_>>>()?;
    Ok(match &views[..] {
        [only] => only.clone(),
        _ => quote!(crate::ui::IntoView::into_view(Vec::from([#(#views),*]))),
    })
}

/// An expression of the type `View`.
fn single(node: &Node) -> Result<TokenStream> {
    let value = match node {
        Node::Element(tag) if !is_component(tag) => return element::template(tag),
        Node::Element(tag) => component(tag)?,
        Node::Text(text) => quote!(#text),
        Node::Block(block) => block.try_block().map(element::unbraced).unwrap_or_default(),
        _ => return Err(Error::new_spanned(node, "put text in quotes, and code in braces")),
    };
    Ok(quote!(crate::ui::IntoView::into_view(#value)))
}

fn is_component(tag: &NodeElement<rstml::Infallible>) -> bool {
    tag.name().to_string().contains(char::is_uppercase)
}

/// A property without a value takes the variable of its name.
fn component(tag: &NodeElement<rstml::Infallible>) -> Result<TokenStream> {
    let name = tag.name();
    let mut props = quote!(leptos::component::component_props_builder(&#name));
    for attribute in tag.attributes() {
        let NodeAttribute::Attribute(prop) = attribute else {
            return Err(Error::new_spanned(attribute, "a component takes named properties"));
        };
        let key = &prop.key;
        let value = prop.value().map_or(quote!(#key), element::bare);
        props.extend(quote!(.#key(#value)));
    }
    if !tag.children().is_empty() {
        let children = siblings(tag.children())?;
        props.extend(quote!(.children(crate::ui::Children::from(move || #children))));
    }
    Ok(quote!(leptos::component::component_view(&#name, #props.build())))
}
