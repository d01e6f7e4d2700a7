(** A mean value theorem for functions with corners and branches.

    Call a set crowded if it has a point, and each of its points has more of them just to the right. Where a
    continuous function falls, it falls along a crowded set. A crowded set can always be thinned until a
    given condition has one truth value on it, and so until a formula keeps to one branch. The corners,
    however many there are, then do not matter. *)

From Coq Require Import Classical Psatz.
From Stass Require Import Syntax Functions.

Definition crowded (C : R -> Prop) :=
  (exists v, C v) /\ forall v d, C v -> d > 0 -> exists w, C w /\ v < w < v + d.

Definition inside (C D : R -> Prop) := forall v, C v -> D v.

Lemma thinned C (P : R -> Prop) :
  crowded C -> exists D, crowded D /\ inside D C /\ (inside D P \/ inside D (fun v => ~ P v)).
Proof.
  intros [[v0 V0] More].
  destruct (classic (exists a d, C a /\ d > 0 /\ forall w, C w -> a < w < a + d -> P w))
    as [(a & d & A & D & All)|No].
  - exists (fun w => C w /\ a < w < a + d).
    repeat split; [now apply More | | now intros ? [] | left; intros ? []; auto].
    intros v e [V I] E. destruct (More v (Rmin e (a + d - v))) as (w & W & J); auto; [apply Rmin_pos; lra|].
    pose proof (Rmin_l e (a + d - v)). pose proof (Rmin_r e (a + d - v)). exists w. repeat split; auto; lra.
  - assert (Near : forall v d, C v -> d > 0 -> exists w, (C w /\ ~ P w) /\ v < w < v + d).
    { intros v d V D. apply NNPP. contradict No. exists v, d. repeat split; auto.
      intros w W I. apply NNPP. contradict No. eauto. }
    exists (fun w => C w /\ ~ P w).
    repeat split; [| intros ? ? []; auto | now intros ? [] | right; now intros ? []].
    destruct (Near v0 1 V0 Rlt_0_1) as (w & W & _). eauto.
Qed.

(** On C, f agrees with a function whose derivative is d. *)
Definition slope_on (C : R -> Prop) (f d : R -> R) :=
  exists F, forall v, C v -> F v = f v /\ derivable_pt_lim F v (d v).

(** A function that never rises along a crowded set has no positive slope there. *)
Lemma slope_not_positive C f d v :
  crowded C -> slope_on C f d -> C v -> (forall w, C w -> v < w -> f w <= f v) -> d v <= 0.
Proof.
  intros [_ More] [F S] V Falls. apply Rnot_lt_le. intro P. destruct (S v V) as [Fv D].
  destruct (D _ P) as [e E]. destruct (More v e V (cond_pos e)) as (w & W & I). destruct (S w W) as [Fw _].
  assert (Q : Rabs ((F (v + (w - v)) - F v) / (w - v) - d v) < d v) by (apply E; [|apply Rabs_def1]; lra).
  apply Rabs_def2 in Q. rewrite Rplus_minus, Fv, Fw in Q.
  pose proof (Rinv_0_lt_compat (w - v)). specialize (Falls w W). unfold Rdiv in Q. nra.
Qed.

Definition continuous_on f a b := forall v, a <= v <= b -> continuity_pt f v.

Lemma last_crossing f a b y : a < b -> continuous_on f a b -> f b < y < f a ->
  exists v, a < v < b /\ y <= f v /\ forall w, v < w <= b -> f w < y.
Proof.
  intros AB Cont Y. set (E := fun x => a <= x <= b /\ y <= f x).
  destruct (completeness E) as (v & Upper & Least); [exists b; intros x []; lra | exists a; unfold E; lra|].
  assert (A : a <= v) by (apply Upper; unfold E; lra). assert (B : v <= b) by (apply Least; intros x []; lra).
  assert (After : forall w, v < w <= b -> f w < y)
    by (intros w W; specialize (Upper w); unfold E in Upper; lra).
  assert (At : y <= f v).
  { apply Rnot_lt_le. intro L.
    destruct (bounds_of_continuous f v (y - f v)) as (d & D & Near); [now apply Cont | lra|].
    enough (v <= v - d) by lra. apply Least. intros x X. specialize (Upper x X). specialize (Near x).
    unfold E in X. lra. }
  exists v. repeat split; auto; [destruct A as [| ->] | destruct B as [| ->]]; try lra.
  destruct (bounds_of_continuous f v (f v - y)) as (d & D & Near); [apply Cont; lra | lra|].
  specialize (After (Rmin b (v + d / 2))). specialize (Near (Rmin b (v + d / 2))).
  unfold Rmin in *. destruct (Rle_dec _ _); lra.
Qed.

(** The points from which a function never comes back up. *)
Lemma falls_along f a b : a < b -> continuous_on f a b -> f b < f a ->
  exists C, crowded C /\ inside C (fun v => a < v < b) /\ forall v w, C v -> C w -> v < w -> f w <= f v.
Proof.
  intros AB Cont Falls. exists (fun v => a < v < b /\ forall w, v < w <= b -> f w < f v).
  split; [split | split; [now intros ? [] | intros v w [_ V] [W _] ?; left; apply V; lra]].
  - destruct (last_crossing f a b ((f a + f b) / 2)) as (v & I & V & After); auto; [lra|].
    exists v. split; auto. intros w W. specialize (After w). lra.
  - intros v d [I V] D. set (c := Rmin b (v + d / 2)).
    assert (v < c <= b /\ c < v + d) by (unfold c, Rmin; destruct (Rle_dec _ _); lra).
    destruct (continuity_ab_maj f c b) as (top & Top & T); [lra | intros; apply Cont; lra|].
    pose proof (V top). pose proof (Top b).
    destruct (last_crossing f v b ((f v + f top) / 2)) as (w & J & W & After);
      [lra | intros ? ?; apply Cont; lra | lra|].
    exists w. specialize (Top w). repeat split; try lra. intros x X. specialize (After x). lra.
Qed.

(** Each crowded set between a and b has a crowded part on which the slope of f meets P. *)
Definition mostly (P : R -> Prop) f a b :=
  forall C, crowded C -> inside C (fun v => a < v < b) ->
  exists D d, crowded D /\ inside D C /\ slope_on D f d /\ inside D (fun v => P (d v)).

Lemma mostly_affine (P Q : R -> Prop) f a b k c :
  (forall s, P s -> Q (k * s + c)) -> mostly P f a b -> mostly Q (fun v => k * f v + c * v) a b.
Proof.
  intros PQ M C Cr In. destruct (M C Cr In) as (D & d & Dr & DC & [F S] & Sign).
  exists D, (fun v => k * d v + c). repeat split; try apply Dr; auto; [|intros v V; auto].
  exists (fun v => k * F v + c * v). intros v V. destruct (S v V) as [-> Der]. split; auto.
  replace (k * d v + c) with (k * d v + c * 1) by ring.
  apply derivable_pt_lim_plus; apply derivable_pt_lim_scal; [exact Der | apply derivable_pt_lim_id].
Qed.

Lemma continuous_affine f a b k c : continuous_on f a b -> continuous_on (fun v => k * f v + c * v) a b.
Proof.
  intros Cont v V. apply continuity_pt_plus; apply continuity_pt_scal; auto.
  apply derivable_continuous_pt, derivable_pt_id.
Qed.

Lemma never_falls_along f a b C :
  mostly (fun s => s > 0) f a b -> crowded C -> inside C (fun v => a < v < b) ->
  ~ forall v w, C v -> C w -> v < w -> f w <= f v.
Proof.
  intros M Cr In Falls. destruct (M C Cr In) as (D & d & Dr & DC & S & Sign). destruct (proj1 Dr) as [v V].
  apply (Rgt_not_le _ _ (Sign v V)), (slope_not_positive D f); auto.
Qed.

Lemma never_falls f a b x y :
  continuous_on f a b -> mostly (fun s => s > 0) f a b -> a <= x -> x < y -> y <= b ->
  f x <= f y.
Proof.
  intros Cont M ? ? ?. apply Rnot_lt_le. intro L.
  destruct (falls_along f x y) as (C & Cr & In & Falls); auto; [intros v V; apply Cont; lra|].
  apply (never_falls_along f a b C); auto. intros v V%In. lra.
Qed.

Lemma rises f a b : a < b -> continuous_on f a b -> mostly (fun s => s > 0) f a b -> f a < f b.
Proof.
  intros AB Cont M. apply Rnot_le_lt. intro L.
  apply (never_falls_along f a b (fun v => a < v < b) M); [split | now intros v | ].
  - exists ((a + b) / 2). lra.
  - intros v d V D. exists ((v + Rmin b (v + d)) / 2). unfold Rmin. destruct (Rle_dec _ _); lra.
  - intros v w V W _. pose proof (never_falls f a b a v Cont M). pose proof (never_falls f a b w b Cont M).
    lra.
Qed.

Lemma mean_value r f a b :
  r <> Ne -> a < b -> continuous_on f a b -> mostly (fun s => compare r s 0) f a b -> compare r (f b) (f a).
Proof.
  intros N AB Cont M.
  assert (Tilted :
    forall k c, (forall s, compare r s 0 -> k * s + c > 0) -> k * f a + c * a < k * f b + c * b).
  { intros k c H. apply (rises (fun v => k * f v + c * v)); eauto using continuous_affine.
    now apply (mostly_affine _ _ _ _ _ _ _ H). }
  (* Tilt f so that its ends are level. *)
  set (c := (f b - f a) / (b - a)). assert (f b - f a = c * (b - a)) by (unfold c; field; lra).
  assert (Up : ~ forall s, compare r s 0 -> 1 * s + - c > 0) by (intros T%Tilted; lra).
  assert (Down : ~ forall s, compare r s 0 -> -1 * s + c > 0) by (intros T%Tilted; lra).
  assert (compare r c 0).
  { apply NNPP. intro. destruct (Rtotal_order c 0) as [|[|]], r; try easy; meaning;
      solve [apply Up; intros; lra | apply Down; intros; lra]. }
  destruct r; try easy; meaning; nra.
Qed.
