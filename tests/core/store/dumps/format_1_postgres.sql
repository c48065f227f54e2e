-- A store written by offlocal at format 1 (277f82e), through the guard with the box provider. Never regenerate it.
CREATE TABLE approvals (
    id text NOT NULL,
    created_at text NOT NULL,
    digest text NOT NULL,
    status text NOT NULL,
    expires_at text NOT NULL,
    requester text NOT NULL,
    agent text NOT NULL,
    tool text NOT NULL,
    summary text NOT NULL,
    reason text NOT NULL,
    scope text,
    confirms text,
    project text,
    environment text,
    provider text,
    decided_by text,
    decided_via text,
    denial text,
    preview json NOT NULL
);
CREATE TABLE audit (
    seq bigint NOT NULL,
    "timestamp" text NOT NULL,
    tool text NOT NULL,
    summary text NOT NULL,
    result text NOT NULL,
    agent text NOT NULL,
    requester text NOT NULL,
    project text,
    environment text,
    provider text,
    resource text,
    decision text,
    error text,
    approval_id text,
    approved_by text,
    approved_via text,
    change boolean NOT NULL,
    follows bigint,
    hash text NOT NULL
);
CREATE TABLE environments (
    id text NOT NULL,
    created_at text NOT NULL,
    project_id text NOT NULL,
    name text NOT NULL,
    kind text NOT NULL
);
CREATE TABLE imports (
    id text NOT NULL,
    created_at text NOT NULL
);
CREATE TABLE mappings (
    id text NOT NULL,
    created_at text NOT NULL,
    environment_id text NOT NULL,
    provider text NOT NULL,
    origin text NOT NULL,
    component text,
    account text,
    resource json NOT NULL,
    confirmed boolean NOT NULL
);
CREATE TABLE notes (
    id text NOT NULL,
    created_at text NOT NULL,
    project_id text NOT NULL,
    note text NOT NULL,
    author text NOT NULL,
    environment text,
    tags json NOT NULL
);
CREATE TABLE projects (
    id text NOT NULL,
    created_at text NOT NULL,
    slug text NOT NULL,
    name text NOT NULL,
    description text
);
CREATE TABLE rules (
    id text NOT NULL,
    created_at text NOT NULL,
    effect text NOT NULL,
    origin text NOT NULL,
    description text,
    expires_at text,
    match json NOT NULL,
    priority integer NOT NULL
);
CREATE TABLE selections (
    id text NOT NULL,
    created_at text NOT NULL,
    project_id text NOT NULL,
    requester text NOT NULL
);
CREATE TABLE state (
    version integer NOT NULL,
    revision text NOT NULL,
    digest_key text NOT NULL,
    audit_hash text NOT NULL,
    audit_seq bigint NOT NULL
);
CREATE TABLE tokens (
    id text NOT NULL,
    created_at text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    hash text NOT NULL,
    revoked_at text,
    projects json
);
CREATE TABLE unsettled (
    id text NOT NULL,
    created_at text NOT NULL,
    digest text NOT NULL
);
INSERT INTO approvals VALUES ('apr_c4479cd7902b', '2027-01-02T12:00:00.094299Z', '7d5c740f1a99db8d2e21c562daa15decc84f77912b14f47bf3dc5d75e40f52aa', 'pending', '2027-01-03T12:00:00.094Z', 'local', 'test-agent', 'write_box', 'Write expired', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', NULL, NULL, NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write expired", "text": "expired"}');
INSERT INTO approvals VALUES ('apr_317f5dc6f91f', '2027-01-02T12:00:00.102917Z', 'c574a838499d6525e514d00f978a2354b2ee5e3615679ce32f4105f626f395f9', 'approved', '2027-01-02T12:15:00.108Z', 'local', 'test-agent', 'write_box', 'Write approved and expired', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write approved and expired", "text": "approved and expired"}');
INSERT INTO approvals VALUES ('apr_4bb58ca2f1c2', '2027-01-04T12:00:00.112765Z', '1167ab7e27c48a1aa3af28af7761a2c902e448aa3f773a62630b466e8e8be111', 'pending', '2027-01-05T12:00:00.112Z', 'local', 'test-agent', 'write_box', 'Write pending', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', NULL, NULL, NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write pending", "text": "pending"}');
INSERT INTO approvals VALUES ('apr_0378bcd394ff', '2027-01-04T12:00:00.118463Z', '79d23ca3f375f52f614d28608498b88beb36c8b0d67f5599219434015553e202', 'approved', '2027-01-04T12:15:00.123Z', 'local', 'test-agent', 'write_box', 'Write approved', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write approved", "text": "approved"}');
INSERT INTO approvals VALUES ('apr_ed2739d3e92f', '2027-01-04T12:00:00.126995Z', 'af7b548eaf7de3ad2fe3bb64f378a9e4fd37b5c2c498a7a99bc1b72d86fc0077', 'closed', '2027-01-04T12:15:00.131Z', 'local', 'test-agent', 'write_box', 'Write used', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write used", "text": "used"}');
INSERT INTO approvals VALUES ('apr_bc76edad5f9d', '2027-01-04T12:00:00.143410Z', '95d66e344d5feafb038e0887b44d2f6069b8889eb0d20a702a298cb2a33818f9', 'closed', '2027-01-04T12:15:00.148Z', 'local', 'test-agent', 'write_box', 'Write failed', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write failed", "text": "failed"}');
INSERT INTO approvals VALUES ('apr_570a25cef5f2', '2027-01-04T12:00:00.158399Z', 'aa75caa1077156a7aa499e5100d20f00b58d98230a9e74533259ec7e0bb40170', 'denied', '2027-01-05T12:00:00.163Z', 'local', 'test-agent', 'write_box', 'Write denied', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', 'Not now', '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write denied", "text": "denied"}');
INSERT INTO approvals VALUES ('apr_41ce82be1dce', '2027-01-04T12:00:00.166810Z', 'a710ae91f51fa0acef836a9d3e5083c0844a5bc4ccf905235ba7c29df1efd7d8', 'closed', '2027-01-05T12:00:00.171Z', 'local', 'test-agent', 'write_box', 'Write denied and received', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write denied and received", "text": "denied and received"}');
INSERT INTO approvals VALUES ('apr_f8a544e5fdc3', '2027-01-04T12:00:00.180391Z', '32284fb27c926d484614b4b3b62870b33d09178c9a91bad1447ab42daba9efa3', 'denied', '2027-01-05T12:00:00.187Z', 'local', 'test-agent', 'write_box', 'Write revoked', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write revoked", "text": "revoked"}');
INSERT INTO approvals VALUES ('apr_d815a2ab7ea8', '2027-01-04T12:00:00.191381Z', 'e14803951492e8ca4a143bbcf7085f53760d3b098261965f64d48d656990c4a2', 'closed', '2027-01-05T12:00:00.198Z', 'local', 'test-agent', 'write_box', 'Write revoked and received', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write revoked and received", "text": "revoked and received"}');
INSERT INTO approvals VALUES ('apr_5022cfa93259', '2027-01-04T12:00:00.207837Z', '452b658edf59111e1513ff55737f7eaac9dc654ce9378a359e9b6bd9b76daf00', 'closed', '2027-01-05T12:00:00.207Z', 'local', 'test-agent', 'write_box', 'Write superseded', 'Changes in production need approval by default.', 'e2f0e98b33ee7356edaffe2f73fc8b84aa4abbb5016a9460a827fd465c54bd08', NULL, 'acme-crm', 'production', 'box', NULL, NULL, NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write superseded", "text": "superseded"}');
INSERT INTO approvals VALUES ('apr_3ca801010042', '2027-01-04T12:00:00.226595Z', 'e1208d27c259cf0c11709e25f05c76af82dd0eb9858ac4f6f2e9b1252ff93242', 'denied', '2027-01-05T12:00:00.240Z', 'local', 'test-agent', 'pay_box', 'Pay revoked allowance', 'Changes in production need approval by default.', '991e80ce8d9ded4f7282a9853784d39e1662421b4460e68d5fef9bb72a3e612b', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "pay_box: Pay revoked allowance", "text": "revoked allowance"}');
INSERT INTO approvals VALUES ('apr_f5889e309456', '2027-01-04T12:00:00.244113Z', '2d337d2102a7b815a685969f8c0951fc5ca73fd7f206dc1d87f6c70168f5b45d', 'standing', '2027-01-04T13:00:00.249Z', 'local', 'test-agent', 'pay_box', 'Pay allowance', 'Changes in production need approval by default.', '991e80ce8d9ded4f7282a9853784d39e1662421b4460e68d5fef9bb72a3e612b', NULL, 'acme-crm', 'production', 'box', 'reviewer', 'test', NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "pay_box: Pay allowance", "text": "allowance"}');
INSERT INTO approvals VALUES ('apr_35bc034fad0c', '2027-01-04T12:00:00.274747Z', '7ec9b4a7f493c2bc554983b5509d63134870c954df43437a4a8fd3288b5c28de', 'closed', '2027-01-05T12:00:00.274Z', 'ci', 'test-agent', 'write_box', 'Write token revoked', 'Changes in production need approval by default.', '6868dcd0da75471c64b106d4ef88a29e0fc146df4e95818bae3d2e1367dac7dc', NULL, 'acme-crm', 'production', 'box', NULL, NULL, NULL, '{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write token revoked", "text": "token revoked"}');
INSERT INTO audit VALUES (1, '2027-01-02T12:00:00.076Z', 'create_project', 'Created the project acme-crm', 'success', 'test', 'local', 'acme-crm', NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, 'b857fbdaf94b6f70acd70c5f9cff18c5f05ce538fc48beba5aabadebb099251e');
INSERT INTO audit VALUES (2, '2027-01-02T12:00:00.080Z', 'add_environment', 'Added acme-crm/staging (staging)', 'success', 'test', 'local', 'acme-crm', 'staging', NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, 'b4c04f970f019d744608fe75b744dde5ab2b009cb1232375a61a056447aaad54');
INSERT INTO audit VALUES (3, '2027-01-02T12:00:00.081Z', 'add_environment', 'Added acme-crm/production (production)', 'success', 'test', 'local', 'acme-crm', 'production', NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, 'a09dc396f55c1d37799c5a8b4cf92019679ece985272bf5ae3ee831550523935');
INSERT INTO audit VALUES (4, '2027-01-02T12:00:00.085Z', 'map_provider_resource', 'Mapped box box_stage in acme-crm/staging', 'success', 'test', 'local', 'acme-crm', 'staging', 'box', NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, '4ee9c939e16565add1cf2adbdabf17fbb2602b6abc084ae9893d2c6ab7a24151');
INSERT INTO audit VALUES (5, '2027-01-02T12:00:00.089Z', 'map_provider_resource', 'Mapped box box_prod in acme-crm/production', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, '511cb7b36d4a81325577bfab3feb144986082e4d303822f8def27f774d0c72ef');
INSERT INTO audit VALUES (6, '2027-01-02T12:00:00.099Z', 'write_box', 'Write expired', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write expired. Changes in production need approval by default.', 'apr_c4479cd7902b', NULL, NULL, false, NULL, 'd56f0b456b619cde8dd0462963ff61290c63ecd08b3b6210406f6a59151b173d');
INSERT INTO audit VALUES (7, '2027-01-02T12:00:00.105Z', 'write_box', 'Write approved and expired', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write approved and expired. Changes in production need approval by default.', 'apr_317f5dc6f91f', NULL, NULL, false, NULL, '830a956816d297939e42118e694905c4fa5e3216f166b90d0fe3b9ecfc5ce397');
INSERT INTO audit VALUES (8, '2027-01-02T12:00:00.109Z', 'approve', 'Approved: Write approved and expired', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_317f5dc6f91f', 'reviewer', 'test', false, NULL, 'e3776482c465329a4a9846f14f23c012213d69e2ca364050b30a084f6fdcf928');
INSERT INTO audit VALUES (9, '2027-01-04T12:00:00.115Z', 'write_box', 'Write pending', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write pending. Changes in production need approval by default.', 'apr_4bb58ca2f1c2', NULL, NULL, false, NULL, 'ae6c30ca1504d24bd61e0f80d89e2195d768e465bea51802a54ad2273cc022c3');
INSERT INTO audit VALUES (10, '2027-01-04T12:00:00.121Z', 'write_box', 'Write approved', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write approved. Changes in production need approval by default.', 'apr_0378bcd394ff', NULL, NULL, false, NULL, 'aa42f963610b038fbe78f6db652e32a46027d16d046654b8d10488cd9b92db3b');
INSERT INTO audit VALUES (11, '2027-01-04T12:00:00.123Z', 'approve', 'Approved: Write approved', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_0378bcd394ff', 'reviewer', 'test', false, NULL, '57aac32fd8e89ddf73d836ba43bbc91cb643b4ba8c05f21317c44aaf30f862c8');
INSERT INTO audit VALUES (12, '2027-01-04T12:00:00.129Z', 'write_box', 'Write used', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write used. Changes in production need approval by default.', 'apr_ed2739d3e92f', NULL, NULL, false, NULL, '8f0a73e9c7a3f7b0dfbbecb0496e381dd18a40fdddd61e4271a9ee9d54b74562');
INSERT INTO audit VALUES (13, '2027-01-04T12:00:00.132Z', 'approve', 'Approved: Write used', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_ed2739d3e92f', 'reviewer', 'test', false, NULL, '0e314072cefe87b30c8f0426f2d62232c603e9ec4f084d8e673b6481a3dfdb01');
INSERT INTO audit VALUES (14, '2027-01-04T12:00:00.138Z', 'write_box', 'Write used', 'unknown', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_ed2739d3e92f', 'reviewer', 'test', true, NULL, 'f8aca0a916a2b5efd51f24efc3d37670abe5749d590ef18a83d0ba86ce66a1b4');
INSERT INTO audit VALUES (15, '2027-01-04T12:00:00.139Z', 'write_box', 'Write used', 'success', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_ed2739d3e92f', 'reviewer', 'test', true, 14, 'd0ac92fd9d896bbaad08bbb635dbfb2f239d9be0c65f30bdc0129ed27bce25a3');
INSERT INTO audit VALUES (16, '2027-01-04T12:00:00.146Z', 'write_box', 'Write failed', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write failed. Changes in production need approval by default.', 'apr_bc76edad5f9d', NULL, NULL, false, NULL, '446f853a8c5343e49d9d7266166dfc6a128b2030c7e735cd045e9e775b23c1a4');
INSERT INTO audit VALUES (17, '2027-01-04T12:00:00.148Z', 'approve', 'Approved: Write failed', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_bc76edad5f9d', 'reviewer', 'test', false, NULL, 'd70ad840cb076bc101bef4fe0389c0b5ef20f504db9f845eb60dcd193f864aae');
INSERT INTO audit VALUES (18, '2027-01-04T12:00:00.153Z', 'write_box', 'Write failed', 'unknown', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_bc76edad5f9d', 'reviewer', 'test', true, NULL, '3a336d67c4337007e5335dcead82418a45d7e0bc69a68980be461a532d991cbf');
INSERT INTO audit VALUES (19, '2027-01-04T12:00:00.155Z', 'write_box', 'Write failed', 'error', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Box refused the request (HTTP 400).', 'apr_bc76edad5f9d', 'reviewer', 'test', false, 18, '1d46f5210efad3840467053e6c682c98798c2b0b97378812ad6a4e77ee71a38a');
INSERT INTO audit VALUES (20, '2027-01-04T12:00:00.161Z', 'write_box', 'Write denied', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write denied. Changes in production need approval by default.', 'apr_570a25cef5f2', NULL, NULL, false, NULL, 'bae489b7d5dcf59e450ba01471970df83ae00d17041e4fcc4740205a0a464dbe');
INSERT INTO audit VALUES (21, '2027-01-04T12:00:00.163Z', 'deny', 'Denied: Write denied', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, 'Not now', 'apr_570a25cef5f2', NULL, NULL, false, NULL, '5e6d506ab96b1331037e811cdc82d25f1e9baae6d2aa9fb9b5747173655c3092');
INSERT INTO audit VALUES (22, '2027-01-04T12:00:00.169Z', 'write_box', 'Write denied and received', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write denied and received. Changes in production need approval by default.', 'apr_41ce82be1dce', NULL, NULL, false, NULL, 'c7a473f6cc066482398e4d80cdc96b8332a232a30fc906898300a12b69556aef');
INSERT INTO audit VALUES (23, '2027-01-04T12:00:00.172Z', 'deny', 'Denied: Write denied and received', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_41ce82be1dce', NULL, NULL, false, NULL, 'ee18793f0679f5026f0317d145c6292a38d5f76b37f9d22d1d1679354f2c417c');
INSERT INTO audit VALUES (24, '2027-01-04T12:00:00.177Z', 'write_box', 'Write denied and received', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Request apr_41ce82be1dce was denied by reviewer.', NULL, NULL, NULL, false, NULL, '557bcc40d488bb0ce2c1574a0b2b11e8998471c87ffd100bcfe05cde02f38119');
INSERT INTO audit VALUES (25, '2027-01-04T12:00:00.183Z', 'write_box', 'Write revoked', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write revoked. Changes in production need approval by default.', 'apr_f8a544e5fdc3', NULL, NULL, false, NULL, 'eb16133fe3aa1ae3100accef3fcc965d450ef63196413fbd09261952b9d0b627');
INSERT INTO audit VALUES (26, '2027-01-04T12:00:00.185Z', 'approve', 'Approved: Write revoked', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_f8a544e5fdc3', 'reviewer', 'test', false, NULL, 'd412c09bce59f99c35b1f282a4d4647eaf05846d67c527dbefa2f36b09606022');
INSERT INTO audit VALUES (27, '2027-01-04T12:00:00.188Z', 'deny', 'Denied: Write revoked', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_f8a544e5fdc3', NULL, NULL, false, NULL, '98da551a0fca2497fbc8a466c955d9dd8f950788e957f98324c5265c6337f6f2');
INSERT INTO audit VALUES (28, '2027-01-04T12:00:00.194Z', 'write_box', 'Write revoked and received', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write revoked and received. Changes in production need approval by default.', 'apr_d815a2ab7ea8', NULL, NULL, false, NULL, '4b75210426b60515d9322f0b7bd24ce344182804446236141ccb90086287e6af');
INSERT INTO audit VALUES (29, '2027-01-04T12:00:00.196Z', 'approve', 'Approved: Write revoked and received', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_d815a2ab7ea8', 'reviewer', 'test', false, NULL, 'e83fdef69cb830a0e71f41e5b508380bc901590de0551daabfb33a458336ec0b');
INSERT INTO audit VALUES (30, '2027-01-04T12:00:00.199Z', 'deny', 'Denied: Write revoked and received', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_d815a2ab7ea8', NULL, NULL, false, NULL, '752b7ec0d9d41332e651d978a61235501d5b2236f352b0f97f24bbac65f166a0');
INSERT INTO audit VALUES (31, '2027-01-04T12:00:00.205Z', 'write_box', 'Write revoked and received', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Request apr_d815a2ab7ea8 was denied by reviewer.', NULL, NULL, NULL, false, NULL, '9c8c19e6d7572b030fee0adc669ed78affedd1dc105af11b62341b2b4f85479f');
INSERT INTO audit VALUES (32, '2027-01-04T12:00:00.210Z', 'write_box', 'Write superseded', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write superseded. Changes in production need approval by default.', 'apr_5022cfa93259', NULL, NULL, false, NULL, '76e5b2cea75ac873775bd0fedc976851860b6870047716b1451b32625bb908d4');
INSERT INTO audit VALUES (33, '2027-01-04T12:00:00.213Z', 'set_policy_rule', 'Added rule_e9bb500a7239: allow environment=production', 'success', 'test', 'local', NULL, NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, '1e680d7ca487d9fc9c55d2e45555628daa003c8ef1fe0782d3db746785d5c83a');
INSERT INTO audit VALUES (34, '2027-01-04T12:00:00.218Z', 'write_box', 'Write superseded', 'unknown', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'allow', NULL, NULL, NULL, NULL, true, NULL, '92248f09a85805cd3b48a85d8ab80406bcda4c6352f15a078c22e7e5597a1ad0');
INSERT INTO audit VALUES (35, '2027-01-04T12:00:00.219Z', 'write_box', 'Write superseded', 'success', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'allow', NULL, NULL, NULL, NULL, true, 34, 'd603419e54fe6ec01688ac0bc577e06ed52c6b07e705c0f284d8339b68141fe7');
INSERT INTO audit VALUES (36, '2027-01-04T12:00:00.224Z', 'remove_policy_rule', 'Removed rule_e9bb500a7239: allow environment=production', 'success', 'test', 'local', NULL, NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, '74c427e52a95ebf929593c57b96692ad0c36c96b39792e345337976a638e0301');
INSERT INTO audit VALUES (37, '2027-01-04T12:00:00.229Z', 'pay_box', 'Pay revoked allowance', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Pay revoked allowance. Changes in production need approval by default.', 'apr_3ca801010042', NULL, NULL, false, NULL, 'b9eb0433ae9c6f9b797f2b3260af764a0ee8b9a4def32b9016f3356a54e123d1');
INSERT INTO audit VALUES (38, '2027-01-04T12:00:00.231Z', 'approve', 'Approved for 1:00:00: Pay revoked allowance', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_3ca801010042', 'reviewer', 'test', false, NULL, '7fd83417f95639ede25b98c37299eea53b9ae9b7abc692e673e7592e0527ac56');
INSERT INTO audit VALUES (39, '2027-01-04T12:00:00.236Z', 'pay_box', 'Pay first', 'unknown', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_3ca801010042', 'reviewer', 'test', true, NULL, 'da7ec887e92f751721f38ad518ddbad8ec4460077564ec892f90b02965bf65af');
INSERT INTO audit VALUES (40, '2027-01-04T12:00:00.238Z', 'pay_box', 'Pay first', 'success', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_3ca801010042', 'reviewer', 'test', true, 39, 'a2b382dd147b1feef2d7b73bc3e6230d5c1b5c12d185cfc8809cd209bc945aa6');
INSERT INTO audit VALUES (41, '2027-01-04T12:00:00.241Z', 'deny', 'Denied: Pay revoked allowance', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_3ca801010042', NULL, NULL, false, NULL, '6696cda7089af8d159564c34cac6a226afd3bb24720c2b93304eae0a3219030f');
INSERT INTO audit VALUES (42, '2027-01-04T12:00:00.247Z', 'pay_box', 'Pay allowance', 'not_executed', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Pay allowance. Changes in production need approval by default.', 'apr_f5889e309456', NULL, NULL, false, NULL, '76686277895b375db0da3de10bda293fe852e86d806e72df6020af5a447778b9');
INSERT INTO audit VALUES (43, '2027-01-04T12:00:00.250Z', 'approve', 'Approved for 1:00:00: Pay allowance', 'success', 'test', 'local', 'acme-crm', 'production', 'box', NULL, NULL, NULL, 'apr_f5889e309456', 'reviewer', 'test', false, NULL, 'e482de7c5333bde15574c3f73223353cc77f88b2973c4beffba92db818dc9cf7');
INSERT INTO audit VALUES (44, '2027-01-04T12:00:00.255Z', 'pay_box', 'Pay allowance', 'unknown', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_f5889e309456', 'reviewer', 'test', true, NULL, '208a9a13ad347188d5c075678eb55cf77f7093efb20858ac151eb44d67afbbcd');
INSERT INTO audit VALUES (45, '2027-01-04T12:00:00.256Z', 'pay_box', 'Pay allowance', 'success', 'test-agent', 'local', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', NULL, 'apr_f5889e309456', 'reviewer', 'test', true, 44, 'da68ebd237bdc9d349c6a5fa6083ce86473a52d673222ade7315d496eec68e22');
INSERT INTO audit VALUES (46, '2027-01-04T12:00:00.261Z', 'write_box', 'Write lost', 'unknown', 'test-agent', 'local', 'acme-crm', 'staging', 'box', 'box_stage', 'allow', NULL, NULL, NULL, NULL, true, NULL, 'ddb58fedaebfd033554f90a56a4b65605ab6b8c8008f80b369fc7ae11da6607c');
INSERT INTO audit VALUES (47, '2027-01-04T12:00:00.262Z', 'write_box', 'Write lost', 'unknown', 'test-agent', 'local', 'acme-crm', 'staging', 'box', 'box_stage', 'allow', 'The connection to Box broke before a whole answer came (ReadError). The change may or may not have been made.', NULL, NULL, NULL, true, 46, '9631da7c0ba62dcec9a40f1c83662f7fa8102518602644c5338124b637abe99a');
INSERT INTO audit VALUES (48, '2027-01-04T12:00:00.267Z', 'pay_box', 'Pay lost', 'unknown', 'test-agent', 'local', 'acme-crm', 'staging', 'box', 'box_stage', 'allow', NULL, NULL, NULL, NULL, true, NULL, 'a9366dea3ae0b8c4aa880ffcd06531e30e1b0f1bec3bf6c5c3f55a2c6ef3495c');
INSERT INTO audit VALUES (49, '2027-01-04T12:00:00.269Z', 'pay_box', 'Pay lost', 'unknown', 'test-agent', 'local', 'acme-crm', 'staging', 'box', 'box_stage', 'allow', 'The connection to Box broke before a whole answer came (ReadError). The change may or may not have been made.', NULL, NULL, NULL, true, 48, 'c1bb4b7f14b0f3a51b76d07a3da545902e7f5f9e8adcb28ceae81e66431345f2');
INSERT INTO audit VALUES (50, '2027-01-04T12:00:00.272Z', 'create_token', 'Created ci (agent) for all projects', 'success', 'test', 'local', NULL, NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, '619f2924c9a493688ac45bb0a5ef8b1905dc5e54983a1abce41c10a0a8a127b3');
INSERT INTO audit VALUES (51, '2027-01-04T12:00:00.277Z', 'write_box', 'Write token revoked', 'not_executed', 'test-agent', 'ci', 'acme-crm', 'production', 'box', 'box_prod', 'approval_required', 'Write token revoked. Changes in production need approval by default.', 'apr_35bc034fad0c', NULL, NULL, false, NULL, '9efec2cd253147c9a14f30fbd37d0f35fa9831f8b1482ba794d6da297655c6e0');
INSERT INTO audit VALUES (52, '2027-01-04T12:00:00.281Z', 'revoke_token', 'Revoked ci (agent)', 'success', 'test', 'local', NULL, NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, '20b8cd57b1841788b0eed12d55a0c2b8def60e43434c9c1701ed0dee045a5d9e');
INSERT INTO audit VALUES (53, '2027-01-04T12:00:00.285Z', 'write_project_memory', 'Wrote the note mem_b043be4ff027', 'success', 'test-agent', 'local', 'acme-crm', NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, false, NULL, '61bcbc5ef37072ea48abe91378aac77cd2cb3d63e3651762fb4bcdeeb92365e8');
INSERT INTO audit VALUES (54, '2027-01-04T12:00:00.288Z', 'set_policy_rule', 'Added rule_7ed7b3d5f8e8: block capability=deploy', 'success', 'test', 'local', NULL, NULL, NULL, NULL, 'allow', NULL, NULL, NULL, NULL, true, NULL, 'cb8fe415d008d2223f4b47944e506351b898f7d534a0273810753620eab12a72');
INSERT INTO environments VALUES ('env_97460e104bed', '2027-01-02T12:00:00.078501Z', 'proj_23aba73e8636', 'staging', 'staging');
INSERT INTO environments VALUES ('env_378136636080', '2027-01-02T12:00:00.081168Z', 'proj_23aba73e8636', 'production', 'production');
INSERT INTO mappings VALUES ('map_9a7e41e1c929', '2027-01-02T12:00:00.084185Z', 'env_97460e104bed', 'box', 'person', NULL, NULL, '{"id": "box_stage"}', true);
INSERT INTO mappings VALUES ('map_439ecc48d980', '2027-01-02T12:00:00.088424Z', 'env_378136636080', 'box', 'person', NULL, NULL, '{"id": "box_prod"}', true);
INSERT INTO notes VALUES ('mem_b043be4ff027', '2027-01-04T12:00:00.283737Z', 'proj_23aba73e8636', 'Größe 数据 🙂', 'agent (test-agent)', NULL, '["db"]');
INSERT INTO projects VALUES ('proj_23aba73e8636', '2027-01-02T12:00:00.074577Z', 'acme-crm', 'Acme CRM', NULL);
INSERT INTO rules VALUES ('rule_7ed7b3d5f8e8', '2027-01-04T12:00:00.288099Z', 'block', 'person', NULL, NULL, '{"capability": "deploy"}', 100);
INSERT INTO selections VALUES ('sel_d6b2ae487c87', '2027-01-04T12:00:00.286305Z', 'proj_23aba73e8636', 'local');
INSERT INTO state VALUES (1, '9f623787b235837f', '6ec0c71877466f3923555c48e5e99fa594827f297c4327a536481825d616db35', 'cb8fe415d008d2223f4b47944e506351b898f7d534a0273810753620eab12a72', 54);
INSERT INTO tokens VALUES ('tok_48e011766928', '2027-01-04T12:00:00.271342Z', 'ci', 'agent', '0e984672b92e8d9b228c4adb095dbd858e032ed677d56885fd062b7c4cbcc577', '2027-01-04T12:00:00.279Z', NULL);
INSERT INTO unsettled VALUES ('offlocal-181fb27e9aa3d62d7e70b9db79775a5c', '2027-01-04T12:00:00.261089Z', 'fb0b5401a39c0a71a9acc0694d70c9e67a7ecb3b13d9299d18835c45e225b9f2');
INSERT INTO unsettled VALUES ('offlocal-61e1b8508bb2d1b20d1955bc8245e97e', '2027-01-04T12:00:00.266895Z', 'd661c92b869cbca9491035705bada76c31bdb895b0bab39119af65c0bcbfa522');
ALTER TABLE ONLY approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY environments
    ADD CONSTRAINT environments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY environments
    ADD CONSTRAINT environments_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY mappings
    ADD CONSTRAINT mappings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_slug_key UNIQUE (slug);
ALTER TABLE ONLY rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY unsettled
    ADD CONSTRAINT unsettled_digest_key UNIQUE (digest);
ALTER TABLE ONLY unsettled
    ADD CONSTRAINT unsettled_pkey PRIMARY KEY (id);
CREATE INDEX approvals_by_digest ON approvals USING btree (digest);
CREATE INDEX approvals_by_status ON approvals USING btree (status, expires_at);
CREATE INDEX audit_by_environment ON audit USING btree (project, environment, seq);
CREATE INDEX audit_by_project ON audit USING btree (project, seq);
CREATE INDEX audit_by_provider ON audit USING btree (project, provider, seq);
CREATE INDEX audit_changes ON audit USING btree (project, seq) WHERE (change = true);
CREATE INDEX audit_outcomes ON audit USING btree (follows) WHERE (follows IS NOT NULL);
CREATE INDEX notes_by_project ON notes USING btree (project_id, created_at);
ALTER TABLE ONLY environments
    ADD CONSTRAINT environments_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY mappings
    ADD CONSTRAINT mappings_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES environments(id) ON DELETE CASCADE;
ALTER TABLE ONLY notes
    ADD CONSTRAINT notes_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY selections
    ADD CONSTRAINT selections_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id) ON DELETE CASCADE;
