"""siunitx's commands for units, as text."""

_PAIRS = """yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ milli=m centi=c deci=d deca=da
    hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E kibi=Ki mebi=Mi gibi=Gi
    ampere=A candela=cd kelvin=K kilogram=kg gram=g metre=m meter=m mole=mol second=s
    becquerel=Bq celsius=°C degreeCelsius=°C coulomb=C farad=F gray=Gy hertz=Hz henry=H joule=J
    katal=kat lumen=lm lux=lx newton=N ohm=Ω pascal=Pa radian=rad siemens=S sievert=Sv
    steradian=sr tesla=T volt=V watt=W weber=Wb
    angstrom=Å arcminute=′ arcsecond=″ astronomicalunit=au barn=b bel=B bit=bit byte=B dalton=Da
    day=d decibel=dB electronvolt=eV hectare=ha hour=h liter=L litre=L minute=min mmHg=mmHg
    neper=Np tonne=t per=/ squared=² cubed=³"""
UNITS = dict(pair.split("=") for pair in _PAIRS.split()) | {"percent": r"\%"}
