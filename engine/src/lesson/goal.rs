//! A stated result as a sentence, such as "No pod is Pending."

/// The parts of `pods per zone of app=web: 2-2-2`.
pub struct Goal<'a> {
    /// `zone`
    pub subject: &'a str,
    /// `2-2-2`
    pub wanted: &'a str,
}

impl Goal<'_> {
    /// "no pod is", "1 pod is" or "at least 5 pods are".
    fn count(&self, one: &str, many: &str) -> String {
        match self.wanted {
            "0" => format!("no {one}"),
            "1" | "at least 1" | "at most 1" => format!("{} {one}", self.wanted),
            wanted => format!("{wanted} {many}"),
        }
    }

    pub fn pods_are(&self, what: &str) -> String {
        format!("{} {what}", self.count("pod is", "pods are"))
    }

    pub fn groups_running(&self) -> String {
        format!("{} running whole", self.count("group is", "groups are"))
    }

    pub fn spread(&self, order: &str) -> String {
        let mut counts = self.wanted.split('-');
        let first = counts.next().unwrap_or_default();
        match first.parse::<u32>().is_ok() && counts.all(|count| count == first) {
            true => {
                let each = Goal { wanted: first, ..*self };
                format!("each {} has {}", self.subject, each.count("pod", "pods"))
            }
            false => format!("the pods per {} are {}, {order}", self.subject, self.wanted),
        }
    }

    pub fn fullest(&self) -> String {
        format!("the fullest {} has {}", self.subject, self.count("pod", "pods"))
    }

    pub fn nodes_used(&self) -> String {
        format!("{} in use", self.count("node is", "nodes are"))
    }

    pub fn stuck_commands(&self) -> String {
        match self.wanted {
            "0" => "every drain and rollout finishes".into(),
            _ => format!("{} stuck", self.count("command is", "commands are")),
        }
    }

    pub fn hard_max_skew(&self) -> String {
        match self.wanted {
            "none" => format!("the pods have no hard {} constraint", self.subject),
            wanted => format!("a hard {} constraint has a maxSkew of {wanted}", self.subject),
        }
    }

    pub fn anti_affinity(&self) -> String {
        match self.wanted {
            "none" => format!("anti-affinity allows two pods to share a {}", self.subject),
            _ => format!("required anti-affinity allows only one pod per {}", self.subject),
        }
    }

    pub fn message(&self, kind: &str) -> String {
        match self.wanted {
            "none" => format!("there is no {kind}"),
            wanted => format!("the {kind} says \"{wanted}\""),
        }
    }
}

/// `pods` is the selector as written, if there is one. `when` is empty or ends in a comma and a space.
pub fn sentence(clause: &str, pods: Option<&str>, when: &str) -> String {
    let among = pods.map(|pods| format!("among the pods with {pods}, ")).unwrap_or_default();
    let mut sentence = format!("{when}{among}{clause}.");
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}
