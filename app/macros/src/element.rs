//! An element and all that is in it, as one template.

use html_escape::{encode_double_quoted_attribute, encode_text};
use proc_macro2::TokenStream;
use quote::quote;
use rstml::Infallible;
use rstml::node::{KeyedAttribute, Node, NodeAttribute, NodeElement};
use syn::{Block, Error, Expr, Result, Stmt};

const VOID_TAGS: [&str; 4] = ["hr", "img", "input", "wbr"];

#[derive(Default)]
struct Writer {
    html: String,
    /// The calls that fill the holes, in the order of the HTML.
    fillings: TokenStream,
}

pub fn template(root: &NodeElement<Infallible>) -> Result<TokenStream> {
    let mut writer = Writer::default();
    writer.element(root)?;
    let Writer { html, fillings } = writer;
    Ok(quote!(crate::ui::View::from(crate::ui::Template::new(#html) #fillings)))
}

/// Without needless braces, of which the compiler would warn.
pub fn unbraced(block: &Block) -> TokenStream {
    match &block.stmts[..] {
        [Stmt::Expr(only, None)] => quote!(#only),
        _ => quote!(#block),
    }
}

pub fn bare(value: &Expr) -> TokenStream {
    match value {
        Expr::Block(block) => unbraced(&block.block),
        _ => quote!(#value),
    }
}

impl Writer {
    fn element(&mut self, element: &NodeElement<Infallible>) -> Result<()> {
        let tag = element.name().to_string();
        self.html += &format!("<{tag}");
        let mut calls = TokenStream::new();
        for attribute in element.attributes() {
            calls.extend(match attribute {
                NodeAttribute::Attribute(attribute) => self.attribute(attribute),
                NodeAttribute::Block(block) => Some(spread(block.try_block(), attribute)?),
            });
        }
        if !calls.is_empty() {
            self.html += " data-hole";
            self.fillings.extend(quote!(.element() #calls));
        }
        self.html += ">";
        element.children().iter().try_for_each(|child| self.child(child))?;
        if !VOID_TAGS.contains(&tag.as_str()) {
            self.html += &format!("</{tag}>");
        }
        Ok(())
    }

    /// Writes a fixed attribute into the HTML, or returns the call that sets any other.
    fn attribute(&mut self, attribute: &KeyedAttribute) -> Option<TokenStream> {
        let name = attribute.key.to_string();
        match (attribute.value(), attribute.value_literal_string()) {
            (None, _) => self.html += &format!(" {name}"),
            (_, Some(text)) => {
                self.html += &format!(" {name}=\"{}\"", encode_double_quoted_attribute(&text));
            }
            (Some(value), None) => return Some(setter(&name, value)),
        }
        None
    }

    fn child(&mut self, node: &Node) -> Result<()> {
        match node {
            Node::Text(text) => self.html += &encode_text(&text.value_string()),
            Node::Element(element) if !crate::is_component(element) => self.element(element)?,
            _ => {
                // The parser leaves a template where it stands, even in a table or a select.
                self.html += "<template data-hole></template>";
                let view = crate::single(node)?;
                self.fillings.extend(quote!(.child(#view)));
            }
        }
        Ok(())
    }
}

fn setter(name: &str, value: &Expr) -> TokenStream {
    let value = bare(value);
    match name.strip_prefix("on:") {
        Some(event) => {
            let event = quote::format_ident!("{event}");
            quote!(.with(crate::ui::Attribute::on(leptos::ev::#event, #value)))
        }
        None if name == "node_ref" => quote!(.with((#value).attribute())),
        None => quote!(.with(crate::ui::Attribute::new(#name, #value))),
    }
}

/// `{..attributes}`
fn spread(block: Option<&Block>, written: &NodeAttribute) -> Result<TokenStream> {
    match block.map(|block| &block.stmts[..]) {
        Some([Stmt::Expr(Expr::Range(range), None)]) => {
            let attributes = &range.end;
            Ok(quote!(.with_all(#attributes)))
        }
        _ => Err(Error::new_spanned(written, "write {..attributes}")),
    }
}
