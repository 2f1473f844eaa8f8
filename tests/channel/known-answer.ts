/** Inputs and digests of one run of clatter 2.3.0 that uses every token, and a rekey. */
export const KNOWN_ANSWER = {
  protocolName: 'Noise_pqXXpsk3_MLKEM768_AESGCM_SHA256',
  prologue: '6578616d706c652070726f6c6f677565',
  initiatorStaticSeed:
    '2c9c4f368c87496ceea4b786ffcf99dc7177b10675fccb6d42b7de9bb141641d3efd30d1ee31f79969077a5184b46d8acaadcab11392d898208cfe9085a783f3',
  responderStaticSeed:
    '3494cdd869b8686f9a170c0b9312401319f4895faee5d638eb81cd8d62e9452b21aa6650ebff7428dbe4a6ce62e9feb384e7d1bcbfbf11d4f14676940a2fcce1',
  psks: ['fd881155a485eaa7a0efaa476a56044d57bec35807302f7373a5b224372a98b6'],
  handshakeHash: '72ee34e5017967c330035d1d54416822d2345e610a753eda3172f414729cc54d',
  handshake: [
    {
      random:
        '2f0dfc18c4fb8c9d0d26b5b8da0e9e8ccd04418996a5b0687b1ba1f08858142f81c9243b263db3ceeb8b9d6555ace06b0f794fe44ccc455fbe9ee7f091363bf4',
      payload: '',
      length: 1200,
      sha256: 'f55fc3e4e152976ba5fe47269c1f376bb85d8f657a2d3746d0315633c09a5a00',
      h: '29f8778dd65e72faae4785650eae212c22691e5ac22e94adfce7f8aec9a2f592',
    },
    {
      random: '9d2df62826d14a3a2a185b6d6b16547f0455a0bac94427a02295b1e57084a958',
      payload: '6d6573736167652032',
      length: 2313,
      sha256: '732995bb9b27a25f48bd602457ca087671b3c94bf5e042791647393475bb0f9d',
      h: '2f861a619b1f4b04d1cb195454ef66333d39125c35a36b1d854720a601a89831',
    },
    {
      random: '597c2fd58923118252b44468594bc9d910e0f5db2392882426ab603ae5430a33',
      payload: '',
      length: 2320,
      sha256: '5ca0f482d7685421c8dbfa4789258e4b64ecda1b77a53412be68d93d7ba3743b',
      h: 'a38abbdc0d3e5082a1e23990a2e05edad79e290e5f0bc205f792eb05fec39797',
    },
    {
      random: '6dbe414b27be1d90445a2556ffaf17daaa3dbe55565038b8fe8491769c892779',
      payload: '6d6573736167652034',
      length: 1129,
      sha256: '422d8e5c74e65a2ae28961772c96530c2ecd4900229fa38a574d05c8fdd9464e',
      h: '72ee34e5017967c330035d1d54416822d2345e610a753eda3172f414729cc54d',
    },
  ],
  transport: [
    {
      from: 'initiator',
      payload: '7472616e73706f72742030',
      message: '18a47c280643d4fa9a4c826a9cb5323c52b48f576d26e14effe02e',
    },
    {
      from: 'responder',
      payload: '7472616e73706f72742031',
      message: 'd4676684f754485b53cc4ac46917011559d098e129493a70ac61fb',
    },
    {
      from: 'initiator',
      payload: '',
      message: '8bbf2e39e146a096ca1610726204eca3',
    },
    {
      from: 'initiator',
      rekey: true,
      payload: '7472616e73706f72742033',
      message: '4a73c224092b25f54409143f4698a639976a255366449c7e5b298f',
    },
    {
      from: 'responder',
      rekey: true,
      payload: '7472616e73706f72742034',
      message: '57ce051bf37c2fe618583b7c24c3678b6418acaf2b50055959fe46',
    },
  ],
};
