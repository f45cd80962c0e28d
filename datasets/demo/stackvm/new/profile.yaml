---
header:
  profile-version: 1
  binary-name:     binary
  binary-build-id: 245cde4871873b22ea60f10ac3cea20f0eab83d3
  profile-flags:   [ lbr ]
  profile-origin:  branch profile reader
  profile-events:  ''
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            _init
    fid:             1
    hash:            0xA4597C63995DE6B7
    exec:            1
    extern:          1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB00030A49530000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
  - name:            main
    fid:             2
    hash:            0x96AB4AC3B14DA37C
    exec:            1
    extern:          1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0x87005992569B0000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           71
        hash:            0xB7442AD30021
        calls:           [ { off: 0x297, fid: 19, cnt: 1 }, { off: 0x2A8, fid: 23, cnt: 1 } ]
  - name:            _start
    fid:             3
    hash:            0x59C9B49D6CEDF039
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0x62D1FF400000
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1'
    fid:             4
    hash:            0xA38C9A5C6DE7DC09
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           4
        hash:            0xB5006BB25B920000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 0 } ]
  - name:            'register_tm_clones/1'
    fid:             5
    hash:            0xE36FC930E507810A
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           9
        hash:            0xB500C409BD4B0000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 0 } ]
  - name:            '__do_global_dtors_aux/1'
    fid:             6
    hash:            0x76AE349C9F8265AC
    exec:            1
    extern:          1
    nblocks:         7
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9100214AB7B80000
        exec:            1
        succ:            [ { bid: 5, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           4
        hash:            0xBE826D9D3A19000D
        succ:            [ { bid: 3, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           2
        hash:            0xFA5C5C61F2CA001B
        calls:           [ { off: 0x7, fid: 28, cnt: 1 } ]
        succ:            [ { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           4
        hash:            0x201AA134690027
        calls:           [ { off: 0x0, fid: 4, cnt: 1 } ]
  - name:            'frame_dummy/1'
    fid:             7
    hash:            0x531645253025DFCF
    exec:            1
    extern:          1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        exec:            1
        calls:           [ { off: 0x4, fid: 5, cnt: 1 } ]
  - name:            'mix/1'
    fid:             8
    hash:            0xAAC409C3874CEAB9
    exec:            152685
    nblocks:         1
    blocks:
      - bid:             0
        insns:           9
        hash:            0xFE55824A0000
        exec:            152685
  - name:            'find/1'
    fid:             9
    hash:            0xB075F08BFD48DEB7
    exec:            152685
    nblocks:         5
    blocks:
      - bid:             0
        insns:           11
        hash:            0x320086BDDDF20000
        exec:            152685
        calls:           [ { off: 0x0, fid: 8, cnt: 152685 } ]
        succ:            [ { bid: 3, cnt: 152015 }, { bid: 4, cnt: 670 } ]
      - bid:             2
        insns:           7
        hash:            0xF6724898F8270030
        succ:            [ { bid: 4, cnt: 364 }, { bid: 3, cnt: 326 } ]
      - bid:             3
        insns:           2
        hash:            0x9525809F375F0048
        succ:            [ { bid: 2, cnt: 690 }, { bid: 4, cnt: 151651 } ]
      - bid:             4
        insns:           2
        hash:            0xB9677A27A1004D
  - name:            'rehash/1'
    fid:             10
    hash:            0xE3B27A49B651F9A9
    exec:            6
    nblocks:         9
    blocks:
      - bid:             0
        insns:           2
        hash:            0xDD00C49717410000
        exec:            6
        succ:            [ { bid: 8, cnt: 1 }, { bid: 1, cnt: 5 } ]
      - bid:             1
        insns:           5
        hash:            0xB273A78835900005
        succ:            [ { bid: 4, cnt: 5 } ]
      - bid:             3
        insns:           4
        hash:            0xA2759F3052140018
        succ:            [ { bid: 6, cnt: 0 }, { bid: 4, cnt: 62 } ]
      - bid:             4
        insns:           3
        hash:            0x6F8A333CF39B0025
        succ:            [ { bid: 3, cnt: 62 }, { bid: 5, cnt: 186 } ]
      - bid:             5
        insns:           10
        hash:            0xC8B2996978D7002D
        calls:           [ { off: 0xB, fid: 9, cnt: 186 } ]
        succ:            [ { bid: 4, cnt: 181 }, { bid: 6, cnt: 5 } ]
      - bid:             6
        insns:           2
        hash:            0x6F9DBDE72D0053
      - bid:             8
        insns:           1
        hash:            0x6E16F5F3AF0058
  - name:            'grow/1'
    fid:             11
    hash:            0xD942777A2E722094
    exec:            6
    nblocks:         3
    blocks:
      - bid:             0
        insns:           15
        hash:            0x1E0072E672440000
        exec:            6
        calls:           [ { off: 0x30, fid: 24, cnt: 6 } ]
        succ:            [ { bid: 2, cnt: 0 }, { bid: 1, cnt: 6 } ]
      - bid:             1
        insns:           8
        hash:            0x2036F2AF7B0041
        calls:           [ { off: 0x6, fid: 10, cnt: 6 }, { off: 0x14, fid: 21, cnt: 6 } ]
  - name:            table_lookup
    fid:             12
    hash:            0x91E90E220EB3C5F2
    exec:            107502
    extern:          105002
    nblocks:         5
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9B002B15536D0000
        exec:            107502
        succ:            [ { bid: 3, cnt: 107499 }, { bid: 1, cnt: 3 } ]
      - bid:             1
        insns:           2
        hash:            0xD4D3AA27A1000D
      - bid:             3
        insns:           4
        hash:            0x5037590BC50018
        calls:           [ { off: 0x0, fid: 9, cnt: 107499 } ]
        succ:            [ { bid: 1, cnt: 721 }, { bid: 4, cnt: 106778 } ]
      - bid:             4
        insns:           3
        hash:            0xE49C0027A10024
  - name:            table_put
    fid:             13
    hash:            0x549F1E6611E5F11
    exec:            45000
    extern:          42500
    nblocks:         6
    blocks:
      - bid:             0
        insns:           5
        hash:            0xB40098E149700000
        exec:            45000
        succ:            [ { bid: 5, cnt: 0 }, { bid: 1, cnt: 45000 } ]
      - bid:             1
        insns:           8
        hash:            0x1144DB2DF58C000B
        succ:            [ { bid: 4, cnt: 6 }, { bid: 2, cnt: 44994 } ]
      - bid:             2
        insns:           12
        hash:            0xB7B53734FA0030
        calls:           [ { off: 0x3, fid: 9, cnt: 45000 } ]
      - bid:             4
        insns:           3
        hash:            0x81BD2CCCF2CA0060
        calls:           [ { off: 0x0, fid: 11, cnt: 6 } ]
        succ:            [ { bid: 2, cnt: 6 } ]
  - name:            'mix/2'
    fid:             14
    hash:            0x2CDD6AA453FBF5B
    exec:            22500
    nblocks:         4
    blocks:
      - bid:             0
        insns:           3
        hash:            0xE300D16A21730000
        exec:            22500
        succ:            [ { bid: 3, cnt: 725 }, { bid: 1, cnt: 21775 } ]
      - bid:             1
        insns:           2
        hash:            0x5357BFF964580007
        succ:            [ { bid: 2, cnt: 21775 } ]
      - bid:             2
        insns:           12
        hash:            0x602EA62F212B0018
        succ:            [ { bid: 2, cnt: 29893 }, { bid: 3, cnt: 21775 } ]
      - bid:             3
        insns:           2
        hash:            0x9B4F2427A1003E
  - name:            'native_digits/1'
    fid:             15
    hash:            0xD1EBFA020FC71E1B
    exec:            22500
    extern:          22500
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x3416243B0000
        exec:            22500
        calls:           [ { off: 0x0, fid: 14, cnt: 22500 } ]
  - name:            'native_collatz_steps/1'
    fid:             16
    hash:            0xF8919EE72DB09B17
    exec:            20000
    extern:          20000
    nblocks:         7
    blocks:
      - bid:             0
        insns:           3
        hash:            0xDF00157B536D0000
        exec:            20000
        succ:            [ { bid: 6, cnt: 2 }, { bid: 1, cnt: 19998 } ]
      - bid:             1
        insns:           2
        hash:            0x771F794F0F480008
        succ:            [ { bid: 3, cnt: 617326 }, { bid: 2, cnt: 608639 } ]
      - bid:             2
        insns:           4
        hash:            0x69AE02871B67000E
        succ:            [ { bid: 2, cnt: 0 }, { bid: 3, cnt: 608639 } ]
      - bid:             3
        insns:           4
        hash:            0x14F4DF1CF038001D
        succ:            [ { bid: 1, cnt: 1205967 }, { bid: 4, cnt: 19998 } ]
      - bid:             4
        insns:           1
        hash:            0x6116F5F3AF002A
      - bid:             6
        insns:           1
        hash:            0x5016F5F3AF0030
  - name:            'native_remember/1'
    fid:             17
    hash:            0xB62F16AD0BB317CE
    exec:            2500
    extern:          2500
    nblocks:         1
    blocks:
      - bid:             0
        insns:           26
        hash:            0xF824FF4E0000
        exec:            2500
        calls:           [ { off: 0x35, fid: 13, cnt: 2500 }, { off: 0x62, fid: 12, cnt: 2500 } ]
  - name:            'native_magnitude/1'
    fid:             18
    hash:            0x71A98DE74B80F533
    exec:            2500
    extern:          2500
    nblocks:         3
    blocks:
      - bid:             0
        insns:           3
        hash:            0xD60019B2B8D00000
        exec:            2500
        succ:            [ { bid: 2, cnt: 723 }, { bid: 1, cnt: 1777 } ]
      - bid:             1
        insns:           3
        hash:            0x8BC0C523D92C0008
        succ:            [ { bid: 2, cnt: 1777 } ]
      - bid:             2
        insns:           1
        hash:            0xCA16F5F3AF0011
  - name:            vm_run
    fid:             19
    hash:            0x3055BEC9ADBBA5CF
    exec:            1
    nblocks:         37
    blocks:
      - bid:             0
        insns:           11
        hash:            0xE30035C3EBB40000
        exec:            1
        succ:            [ { bid: 1, cnt: 0 } ]
  - name:            _fini
    fid:             20
    hash:            0x102897F13B3D1D18
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        exec:            1
...
